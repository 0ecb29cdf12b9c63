// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/unwind.h"

#include <elfutils/libdwfl.h>
#include <string.h>

enum {
    MOST_FRAMES = 512,
    X86_64_REGISTERS = 17,
    ARM64_LINK_REGISTER = 30,
    ANY_PID = 1,
};

struct unwinding {
    struct arena *arena;
    struct moment moment;
    struct pt_user_state state;
    struct payload bytes;
    struct user_stack stack;
    bool is_arm64, is_stale, starts_in_stub;
};

/* On arm64 a return address may be signed, in bits that no user address has. */
static uint64_t without_signature(const struct unwinding *unwinding, uint64_t word)
{
    return unwinding->is_arm64 && !(word >> 55 & 1) ? word & ((1ULL << 48) - 1) : word;
}

static bool read_word(Dwfl *session, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
    struct unwinding *unwinding = ((struct unwinder *)context)->running;
    const uint64_t offset = address - unwinding->state.stack_start;
    (void)session;
    /* libdw takes a return address that it cannot read for the stack's end. */
    if (offset > unwinding->bytes.left || unwinding->bytes.left - offset < sizeof(*word)) {
        unwinding->stack.is_cut = true;
        return false;
    }
    memcpy(word, unwinding->bytes.next + offset, sizeof(*word));
    *word = without_signature(unwinding, *word);
    return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
    const struct unwinding *unwinding = ((struct unwinder *)context)->running;
    Dwarf_Word registers[PT_USER_REGISTERS];
    for (size_t i = 0; i < PT_USER_REGISTERS; i++)
        registers[i] = without_signature(unwinding, unwinding->state.registers[i]);
    dwfl_thread_state_register_pc(thread, unwinding->state.ip);
    return dwfl_thread_state_registers(thread, 0, unwinding->is_arm64 ? PT_USER_REGISTERS : X86_64_REGISTERS,
                                       registers);
}

static pid_t next_thread(Dwfl *session, void *context, void **thread)
{
    (void)session;
    if (*thread)
        return 0;
    *thread = context;
    return ANY_PID;
}

/* The tables for unwinding are in the file itself. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

/* Tells libdw of the file at that address. It has no symbols if libdw has something else there. */
static struct mapped_code report_code(struct unwinder *unwinder, Dwfl *session, uint64_t address)
{
    const struct mapped_code code =
        spaces_find(unwinder->symtab, &unwinder->spaces, unwinder->running->moment, address);
    if (!code.symbols)
        return code;
    const char *source = code.symbols->file.source;
    Dwfl_Module *module = dwfl_addrmodule(session, address);
    Dwarf_Addr start = 0, end = 0, bias = 0;
    void **owner = NULL;
    /* It may answer with the nearest. */
    if (!module || !dwfl_module_info(module, &owner, &start, &end, NULL, NULL, NULL, NULL) ||
        address < start || address >= end) {
        module = dwfl_report_elf(session, source, source, -1, code.bias, true);
        if (module && dwfl_module_info(module, &owner, NULL, NULL, NULL, NULL, NULL, NULL))
            *owner = code.symbols;
    }
    if (module && *owner == code.symbols && dwfl_module_getelf(module, &bias) && bias == code.bias)
        return code;
    unwinder->running->is_stale = true;
    return (struct mapped_code){0};
}

/* libdw would take its caller's frame record for its own, and go astray. */
static bool is_stub(struct mapped_code code, uint64_t address)
{
    return code.symbols && program_image_is_stub(&code.symbols->image, address - code.bias);
}

static int take_frame(Dwfl_Frame *frame, void *context)
{
    struct unwinder *unwinder = context;
    struct unwinding *unwinding = unwinder->running;
    Dwarf_Addr address = 0;
    bool is_interrupted = true;
    /* Asking whether it was interrupted unwinds it, for which libdw must know its file. */
    dwfl_frame_pc(frame, &address, NULL);
    const struct mapped_code code =
        report_code(unwinder, dwfl_thread_dwfl(dwfl_frame_thread(frame)), address);
    if (!code.symbols || is_stub(code, address) || !dwfl_frame_pc(frame, &address, &is_interrupted))
        return DWARF_CB_ABORT;
    VEC_PUSH_IN(unwinding->arena, &unwinding->stack.frames,
                program_function_at(unwinder->symtab, code.symbols, address - code.bias - !is_interrupted));
    return unwinding->stack.frames.count < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static void unwind_in(struct unwinder *unwinder, Dwfl **session)
{
    static const Dwfl_Callbacks files = {.find_debuginfo = find_no_debuginfo};
    static const Dwfl_Thread_Callbacks threads = {
        .next_thread = next_thread, .memory_read = read_word, .set_initial_registers = set_registers};
    struct unwinding *unwinding = unwinder->running;
    unwinding->stack = (struct user_stack){0};
    if (unwinding->starts_in_stub)
        VEC_PUSH_IN(unwinding->arena, &unwinding->stack.frames, NULL);
    *session = *session ?: dwfl_begin(&files);
    /* libdw learns the architecture from the first file. */
    const bool is_whole =
        *session && report_code(unwinder, *session, unwinding->state.ip).symbols &&
        (dwfl_pid(*session) == ANY_PID || dwfl_attach_state(*session, NULL, ANY_PID, &threads, unwinder)) &&
        dwfl_getthread_frames(*session, ANY_PID, take_frame, unwinder) == 0;
    unwinding->stack.is_cut |= !is_whole;
}

struct user_stack unwind_user_stack(struct unwinder *unwinder, struct arena *arena, struct moment moment,
                                    struct payload state)
{
    struct unwinding unwinding = {arena, moment,
                                  .is_arm64 = strcmp(unwinder->symtab->target->arch, "arm64") == 0};
    Dwfl **session = &unwinder->sessions[moment.pid % UNWINDER_SESSIONS];
    if (!payload_take(&state, &unwinding.state, sizeof(unwinding.state)))
        return unwinding.stack;
    unwinding.bytes = state;
    unwinding.starts_in_stub = is_stub(
        spaces_find(unwinder->symtab, &unwinder->spaces, moment, unwinding.state.ip), unwinding.state.ip);
    if (unwinding.starts_in_stub)
        unwinding.state.ip = unwinding.state.registers[ARM64_LINK_REGISTER] - sizeof(uint32_t);
    /* A session knows one layout of memory, so another process, or the same after an exec, needs a new one.
     */
    unwinder->running = &unwinding;
    unwinding.is_stale = unwinder->owners[moment.pid % UNWINDER_SESSIONS] != moment.pid;
    if (!unwinding.is_stale)
        unwind_in(unwinder, session);
    if (unwinding.is_stale) {
        dwfl_end(*session);
        *session = NULL;
        unwinder->owners[moment.pid % UNWINDER_SESSIONS] = moment.pid;
        unwind_in(unwinder, session);
    }
    unwinder->running = NULL;
    return unwinding.stack;
}

void unwinder_close(struct unwinder *unwinder)
{
    for (size_t i = 0; i < UNWINDER_SESSIONS; i++)
        dwfl_end(unwinder->sessions[i]);
}
