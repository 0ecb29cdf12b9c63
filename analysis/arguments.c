// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/arguments.h"

#include "analysis/flow.h"
#include "debuginfo/convention.h"
#include "target/elf.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_DEPTH = 8, /* of calls that pass an argument on */
    ENDBR_SIZE = 4,
};

struct known_function {
    const struct elf_function *code;
    bool is_known;
    uint32_t reads;
};

struct code_file {
    const char *module;
    struct table by_name, by_place;
};

/* One function, while its paths are followed. */
struct walk {
    struct argument_finder *finder;
    const struct code_file *file;
    const struct elf_function *code;
    struct function function;
    uint32_t *unchanged; /* before each instruction, the registers that may still be as they came */
    uint32_t reads;
    unsigned depth;
};

static const char *place_key(struct arena *arena, size_t section, uint64_t address)
{
    return arena_printf(arena, "%zu %" PRIx64, section, address);
}

static const struct code_file *open_code(struct argument_finder *finder, const char *module)
{
    struct arena *arena = finder->arena;
    struct code_file *file = table_get(&finder->files, module ?: "");
    if (file)
        return file;
    file = ARENA_NEW(arena, struct code_file);
    file->module = module;
    table_set(arena, &finder->files, module ?: "", file);
    const char *tree = finder->target->build_tree;
    const char *path = module ? target_module_file(finder->target, module)
                       : tree ? arena_printf(arena, "%s/vmlinux", tree)
                              : NULL;
    elf_function_vec functions = {0};
    if (path)
        error_free(elf_read_functions(arena, path, &functions));
    VEC_EACH(code, &functions) {
        struct known_function *known = ARENA_NEW(arena, struct known_function);
        known->code = code;
        table_set(arena, &file->by_name, code->name, known);
        table_set(arena, &file->by_place, place_key(arena, code->section, code->address), known);
    }
    return file;
}

/* The registers of its first `count` arguments. */
static uint32_t argument_registers(const struct argument_finder *finder, size_t count)
{
    const struct convention *convention = convention_of(finder->target->arch);
    uint32_t registers = 0;
    for (size_t i = 0; i < count && i < convention->argument_register_count; i++)
        registers |= 1U << convention->argument_registers[i];
    return registers;
}

static uint32_t registers_read(struct argument_finder *finder, const struct code_file *file,
                               struct known_function *known, unsigned depth);

/* A variadic callee saves registers that were never passed, so only its named arguments count. */
static uint32_t read_by_callee(const struct walk *walk, const struct instruction *call)
{
    /* In a module, the target of a call that is still to be relocated is the call's own place. */
    if (!call->target || call->target - (walk->code->address + call->offset) <= call->size ||
        walk->depth == MOST_DEPTH)
        return 0;
    struct known_function *callee =
        table_get(&walk->file->by_place, place_key(walk->finder->arena, walk->code->section, call->target));
    const struct ctype *type = callee ? debuginfo_find(walk->finder->debuginfo, walk->file->module,
                                                       NAMES_OF_FUNCTIONS, callee->code->name)
                                            .type
                                      : NULL;
    if (!type || type->kind != CTYPE_FUNCTION)
        return 0;
    return registers_read(walk->finder, walk->file, callee, walk->depth + 1) &
           argument_registers(walk->finder, ctype_members(type)->count);
}

/* With ftrace, an x86 function starts with a call of __fentry__, which changes no register. */
static bool calls_ftrace(const struct walk *walk, size_t index)
{
    const struct instruction *all = walk->function.instructions.items;
    return strcmp(walk->finder->target->arch, "x86_64") == 0 &&
           target_config(walk->finder->target, "CONFIG_FUNCTION_TRACER") &&
           (index == 0 || (index == 1 && all[0].size == ENDBR_SIZE && !all[0].reads && !all[0].writes));
}

static void follow_paths(struct walk *walk)
{
    AUTO_VEC VEC(size_t) pending = {0};
    VEC_PUSH(&pending, 0);
    while (pending.count) {
        const size_t index = pending.items[--pending.count];
        const struct instruction *instruction = &walk->function.instructions.items[index];
        uint32_t unchanged = walk->unchanged[index];
        walk->reads |= unchanged & instruction->reads;
        unchanged &= ~instruction->writes;
        if (flow_leaves(&walk->function, index)) {
            if (unchanged & ~walk->reads)
                walk->reads |= unchanged & read_by_callee(walk, instruction);
            if (instruction->flow == FLOW_CALL && !calls_ftrace(walk, index))
                continue;
        }
        const struct successors next = flow_successors(&walk->function, index);
        for (size_t i = 0; i < next.count; i++) {
            if (unchanged & ~walk->unchanged[next.indexes[i]])
                VEC_PUSH(&pending, next.indexes[i]);
            walk->unchanged[next.indexes[i]] |= unchanged;
        }
    }
}

static uint32_t registers_read(struct argument_finder *finder, const struct code_file *file,
                               struct known_function *known, unsigned depth)
{
    if (known->is_known)
        return known->reads;
    /* A recursion adds nothing. */
    known->is_known = true;
    AUTO_ARENA struct arena arena = {0};
    const struct elf_function *code = known->code;
    struct walk walk = {finder, file, code, {.start = code->address, .size = code->size}, .depth = depth};
    error_free(disassemble(&arena, finder->target->arch, code->address, code->bytes, code->size,
                           &walk.function.instructions));
    if (!walk.function.instructions.count)
        return 0;
    walk.unchanged = ARENA_ARRAY(&arena, uint32_t, walk.function.instructions.count);
    walk.unchanged[0] = argument_registers(finder, SIZE_MAX);
    follow_paths(&walk);
    return known->reads = walk.reads;
}

bool arguments_find_read(void *finder, const char *module, const char *function, uint32_t *registers)
{
    const struct code_file *file = open_code(finder, module);
    struct known_function *known = table_get(&file->by_name, function);
    *registers = known ? registers_read(finder, file, known, 0) : 0;
    return known != NULL;
}
