// SPDX-License-Identifier: GPL-2.0-only
/*
 * A QEMU plugin that records each instruction of an arm64 or x86-64 guest's kernel, between the marks of
 * marks.h. It changes nothing that the guest can see. Its argument is out=FILE.
 */
#include "marks.h"
#include "trace.h"

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Debian has no header for QEMU's plugins. This is version 1 of their interface. */
struct block;
struct instruction;
struct emulator {
    const char *target;
};
typedef void run_callback(unsigned cpu, void *data);
typedef void access_callback(unsigned cpu, uint32_t access, uint64_t address, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t id, struct block *block));
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
size_t qemu_plugin_insn_size(const struct instruction *instruction);
const void *qemu_plugin_insn_data(const struct instruction *instruction);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *instruction, run_callback *callback,
                                            int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction, access_callback *callback, int flags,
                                      int directions, void *data);
int qemu_plugin_install(uint64_t id, const struct emulator *emulator, int argc, char **argv);
int qemu_plugin_version = 1;

enum {
    LOADS_AND_STORES = 3,
    LONGEST_INSTRUCTION = 15,
};

static bool is_arm64;
static const char *path;
static FILE *out; /* NULL outside the marks */
static uint64_t last_step;

static void record(uint64_t step)
{
    if (out)
        fwrite_unlocked(&step, sizeof(step), 1, out);
    last_step = step;
}

static void on_kernel_step(unsigned cpu, void *step)
{
    (void)cpu;
    record((uintptr_t)step);
}

static void on_user_step(unsigned cpu, void *unused)
{
    (void)cpu, (void)unused;
    if (step_kind(last_step) != STEP_USER)
        record(step_make(STEP_USER, 0));
}

/* Of an instruction's accesses, only the first is recorded. */
static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *kind)
{
    (void)cpu, (void)access;
    if (step_kind(last_step) != (uintptr_t)kind)
        record(step_make((enum step_kind)(uintptr_t)kind, address));
}

static void on_start_mark(unsigned cpu, void *unused)
{
    (void)cpu, (void)unused;
    if (!out && !(out = fopen(path, "we")))
        err(1, "cannot create %s", path);
}

static void on_stop_mark(unsigned cpu, void *unused)
{
    (void)cpu, (void)unused;
    if (out && (ferror(out) || fclose(out) != 0))
        err(1, "cannot write %s", path);
    out = NULL;
}

static enum step_kind classify_arm64(uint32_t word)
{
    if ((word & 0xfc000000) == 0x94000000 ||
        (word & 0xfefff000) == 0xd63f0000) /* bl; blr and its signed forms */
        return STEP_CALL;
    if ((word & 0xfffff000) == 0xd65f0000) /* ret and its signed forms */
        return STEP_RETURN;
    if (word == 0xd69f03e0) /* eret */
        return STEP_EXCEPTION_RETURN;
    if (word == 0xa8815113) /* stp x19, x20, [x8], #16 */
        return STEP_SAVED;
    return word == 0xa8c15113 ? STEP_RESTORED : STEP_PLAIN; /* ldp x19, x20, [x8], #16 */
}

static enum step_kind classify_x86(const uint8_t *code)
{
    if (memcmp(code, "\x48\x89\xa7", 3) == 0) /* mov %rsp, N(%rdi) */
        return STEP_SAVED;
    if (memcmp(code, "\x48\x8b\xa6", 3) == 0) /* mov N(%rsi), %rsp */
        return STEP_RESTORED;
    bool repeats = false;
    for (; *code && (strchr("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf2\xf3", *code) || *code >> 4 == 4); code++)
        repeats |= *code == 0xf2 || *code == 0xf3;
    if (*code == 0xe8 || (*code == 0xff && (code[1] >> 3 & 7) == 2))
        return STEP_CALL;
    if (*code == 0xc2 || *code == 0xc3)
        return STEP_RETURN;
    if (*code == 0xcf)
        return STEP_EXCEPTION_RETURN;
    /* ins, outs, movs, cmps, stos, lods and scas */
    bool is_string = *code && strchr("\x6c\x6d\x6e\x6f\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf", *code);
    return repeats && is_string ? STEP_STRING : STEP_PLAIN;
}

static void when_run(struct instruction *instruction, run_callback *callback, uint64_t data)
{
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, callback, 0, (void *)(uintptr_t)data);
}

static void instrument(struct instruction *instruction, bool is_first)
{
    uint64_t address = qemu_plugin_insn_vaddr(instruction);
    size_t size = qemu_plugin_insn_size(instruction);
    uint8_t code[LONGEST_INSTRUCTION + 2] = {0};
    uint32_t word;
    memcpy(code, qemu_plugin_insn_data(instruction), size < LONGEST_INSTRUCTION ? size : LONGEST_INSTRUCTION);
    memcpy(&word, code, sizeof(word));

    if (address < KERNEL_BITS) {
        if (word == (is_arm64 ? ARM64_START_MARK : X86_START_MARK))
            when_run(instruction, on_start_mark, 0);
        else if (word == (is_arm64 ? ARM64_STOP_MARK : X86_STOP_MARK))
            when_run(instruction, on_stop_mark, 0);
        else if (is_first)
            when_run(instruction, on_user_step, 0);
        return;
    }
    enum step_kind kind = is_arm64 ? classify_arm64(word) : classify_x86(code);
    if (kind == STEP_SAVED || kind == STEP_RESTORED) {
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, 0, LOADS_AND_STORES,
                                         (void *)(uintptr_t)kind);
        kind = STEP_PLAIN;
    }
    when_run(instruction, on_kernel_step, step_make(kind, address));
    if (kind == STEP_CALL)
        when_run(instruction, on_kernel_step, step_make(STEP_RETURN_ADDRESS, address + size));
}

static void on_translation(uint64_t id, struct block *block)
{
    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
        instrument(qemu_plugin_tb_get_insn(block, i), i == 0);
}

int qemu_plugin_install(uint64_t id, const struct emulator *emulator, int argc, char **argv)
{
    if (argc != 1 || strncmp(argv[0], "out=", strlen("out=")) != 0)
        return 1;
    path = strdup(argv[0] + strlen("out="));
    is_arm64 = strcmp(emulator->target, "aarch64") == 0;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
