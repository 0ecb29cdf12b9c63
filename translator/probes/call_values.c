// SPDX-License-Identifier: GPL-2.0-only
#include "probes/call_values.h"

#include "base/file.h"
#include "debuginfo/convention.h"
#include "probes/variables.h"
#include "target/arch.h"

#include <string.h>

#define NONE 0
#define CALL(name, x86_64, arm64, words) {#name, words},

static const struct {
    const char *name, *words;
} system_calls[] = {
#include "abi/syscall_table.h"
};

/* Other pointers to characters may be buffers, which need not end in a NUL. */
static bool names_a_string(const char *name)
{
    return has_suffix(name, "name") || has_suffix(name, "path");
}

static enum pt_pointee pointee_of(const char *name, const struct ctype *target)
{
    static const char *const structs[] = {
        [PT_POINTS_AT_FILE] = "file",        [PT_POINTS_AT_PATH] = "path",
        [PT_POINTS_AT_DENTRY] = "dentry",    [PT_POINTS_AT_FILENAME] = "filename",
        [PT_POINTS_AT_TASK] = "task_struct",
    };
    if (ctype_is_character(target))
        return names_a_string(name) ? PT_POINTS_AT_STRING : PT_POINTS_AT_NOTHING;
    for (size_t i = 0; target->kind == CTYPE_STRUCT && target->name && i < COUNT_OF(structs); i++)
        if (structs[i] && strcmp(structs[i], target->name) == 0)
            return (enum pt_pointee)i;
    return PT_POINTS_AT_NOTHING;
}

/* -1 unless all of it is in one of those registers. */
static int register_index(const struct location *location, const unsigned *registers, unsigned count)
{
    const struct piece *piece = location->pieces.items;
    if (location->pieces.count != 1 || piece->kind != PIECE_VALUE || piece->formula->kind != FORMULA_REGISTER)
        return -1;
    for (unsigned i = 0; i < count; i++)
        if (registers[i] == piece->formula->number)
            return (int)i;
    return -1;
}

static void add_variable(struct arena *arena, const struct cvariable *variable, uint32_t slot,
                         struct call_values *values)
{
    const struct ctype *type = ctype_plain(variable->type);
    const bool is_pointer = type->kind == CTYPE_POINTER;
    const uint64_t size = ctype_size(type);
    if ((is_pointer || type->kind == CTYPE_INTEGER || type->kind == CTYPE_ENUM) && size &&
        size <= sizeof(uint64_t))
        VEC_PUSH_IN(
            arena, &values->all,
            {variable->name, slot, (uint32_t)size, type->is_signed, is_pointer,
             is_pointer ? pointee_of(variable->name, ctype_plain(type->target)) : PT_POINTS_AT_NOTHING});
}

/* A word is KIND:NAME, perhaps with more names after commas. */
static struct described_value describe_word(struct arena *arena, const char *word, uint32_t slot)
{
    static const struct {
        const char *kind;
        uint32_t size;
        bool is_signed;
    } numbers[] = {{"int:", 4, true},
                   {"dirfd:", 4, true},
                   {"uint:", 4, false},
                   {"long:", 8, true},
                   {"ulong:", 8, false}};
    const char *start = strchr(word, ':') + 1;
    char *name = arena_strndup(arena, start, strcspn(start, ","));
    if (has_suffix(name, "_uaddr"))
        name[strlen(name) - strlen("_uaddr")] = '\0';
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (strncmp(word, numbers[i].kind, strlen(numbers[i].kind)) == 0)
            return (struct described_value){name, slot, numbers[i].size, .is_signed = numbers[i].is_signed};
    /* Flags too read best in hexadecimal. */
    return (struct described_value){name, slot, sizeof(uint64_t), .is_pointer = true,
                                    .pointee = strncmp(word, "string:", strlen("string:")) == 0
                                                   ? PT_POINTS_AT_STRING
                                                   : PT_POINTS_AT_NOTHING};
}

static const char *system_call_words(const struct probe_resolver *resolver, const char *function)
{
    const char *prefix = arch_named(resolver->target->arch)->call_prefix;
    if (strncmp(function, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *name = function + strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(system_calls); i++)
        if (strcmp(system_call_kernel_name(system_calls[i].name), name) == 0)
            return system_calls[i].words;
    return NULL;
}

/* A successful execve has replaced the registers by the time that they are read. */
static struct call_values system_call_values(struct arena *arena, const char *function, const char *words)
{
    struct call_values values = {.is_system_call = true};
    char *rest = arena_strdup(arena, strstr(function, "_execve") ? "" : words);
    uint32_t slot = 0;
    for (const char *word; (word = strsep(&rest, " "));)
        if (strchr(word, ':'))
            VEC_PUSH_IN(arena, &values.all, describe_word(arena, word, slot++));
    VEC_PUSH_IN(arena, &values.all, {"return", PT_CALL_RESULT, sizeof(uint64_t), .is_signed = true});
    return values;
}

struct call_values call_values_of(struct probe_resolver *resolver, const struct site *site)
{
    const char *words =
        site->family == PT_FAMILY_PROCESS ? NULL : system_call_words(resolver, site->function);
    if (words)
        return system_call_values(resolver->arena, site->function, words);
    const struct convention *convention = convention_of(resolver->target->arch);
    const struct site_frame frame = site_call_frame(resolver, site);
    struct call_values values = {0};
    VEC_EACH(variable, &frame.variables) {
        const int slot = register_index(&variable->location, convention->argument_registers,
                                        convention->argument_register_count);
        if (variable->is_parameter && variable->type && variable->name && slot >= 0)
            add_variable(resolver->arena, variable, (uint32_t)slot, &values);
    }
    if (frame.result.type && register_index(&frame.result.location, convention->result_registers, 1) == 0)
        add_variable(resolver->arena, &frame.result, PT_CALL_RESULT, &values);
    /* A program's structures are not the kernel's, whatever they are called. */
    for (size_t i = 0; site->family == PT_FAMILY_PROCESS && i < values.all.count; i++)
        values.all.items[i].pointee = PT_POINTS_AT_NOTHING;
    return values;
}
