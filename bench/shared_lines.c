// SPDX-License-Identifier: GPL-2.0-only
/*
 * A QEMU plugin for an x86-64 guest with two CPUs. It watches the modules' loads and stores, and prints the
 * address of each cache line that one CPU often writes while the other often uses it. Its argument is
 * out=FILE.
 */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Debian has no header for QEMU's plugins. This is version 1 of their interface. */
struct block;
struct instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t id, struct block *block));
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction,
                                      void (*callback)(unsigned cpu, uint32_t access, uint64_t address,
                                                       void *data),
                                      int flags, int directions, void *data);
bool qemu_plugin_mem_is_store(uint32_t access);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);
int qemu_plugin_version = 1;

#define MODULES_START 0xffffffffc0000000U

enum {
    LINE_BYTES = 64,
    OFTEN = 50000,
    /* The calibration uses its task's stack as often, but on one CPU and then on the other. */
    LEAST_HANDOVERS = 100,
    SLOTS = 1 << 22,
    LOADS_AND_STORES = 3,
};

static struct line {
    _Atomic uint64_t number;
    atomic_uint uses[2], stores[2], last_cpu, handovers;
    atomic_bool is_printed;
} lines[SLOTS];

static FILE *out;

static struct line *line_of(uint64_t number)
{
    for (uint64_t slot = number * 0x9e3779b97f4a7c15U >> 40;; slot++) {
        struct line *line = &lines[slot % SLOTS];
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&line->number, &found, number) || found == number)
            return line;
    }
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *data)
{
    (void)data;
    struct line *line = line_of(address / LINE_BYTES);
    line->uses[cpu]++;
    line->stores[cpu] += qemu_plugin_mem_is_store(access);
    line->handovers += atomic_exchange(&line->last_cpu, cpu) != cpu;
    if (line->uses[0] > OFTEN && line->uses[1] > OFTEN && line->handovers >= LEAST_HANDOVERS &&
        (line->stores[0] > OFTEN || line->stores[1] > OFTEN) && !atomic_exchange(&line->is_printed, true)) {
        fprintf(out, "%llx\n", (unsigned long long)address);
        fflush(out);
    }
}

static void on_translation(uint64_t id, struct block *block)
{
    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        if (qemu_plugin_insn_vaddr(instruction) >= MODULES_START)
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, 0, LOADS_AND_STORES, NULL);
    }
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    out = argc == 1 ? fopen(argv[0] + strlen("out="), "we") : NULL;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return !out;
}
