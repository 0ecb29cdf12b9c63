// SPDX-License-Identifier: GPL-2.0-only
#include "target/elf.h"
#include "target/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_LINE_BYTES = 40
};

/* strtoull() would take a third of the time that the whole parse does. */
static uint64_t take_hex(char **text)
{
    uint64_t value = 0;
    for (;; ++*text) {
        char digit = **text;
        if (digit >= '0' && digit <= '9')
            value = value << 4 | (uint64_t)(digit - '0');
        else if (digit >= 'a' && digit <= 'f')
            value = value << 4 | (uint64_t)(digit - 'a' + 10);
        else
            return value;
    }
}

/* Half of an x86 kernel's symbols only mark the room before a function. */
static bool is_padding(const char *name)
{
    return name[0] == '_' && name[1] == '_' && strncmp(name, "__pfx_", strlen("__pfx_")) == 0;
}

/* Each line is "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". */
static void parse_symbols(char *text, kernel_symbol_vec *symbols)
{
    for (char *line; (line = take_line(&text));) {
        const char *type = strchrnul(line, ' ');
        if (!type[0] || !type[1] || type[2] != ' ' || is_padding(type + 3))
            continue;
        struct kernel_symbol symbol = {.name = type + 3, .address = take_hex(&line), .type = type[1]};
        if (line != type)
            continue;
        char *tab = strchr(line, '\t');
        if (tab && tab[1] == '[') {
            *tab = '\0';
            *strchrnul(tab + 1, ']') = '\0';
            symbol.module = tab + 2;
        }
        VEC_PUSH(symbols, symbol);
    }
}

static int compare_addresses(const void *left, const void *right)
{
    const struct kernel_symbol *a = left, *b = right;
    return a->address != b->address ? ORDER(a->address, b->address) : strcmp(a->name, b->name);
}

static struct error *read_vmlinux(struct target *target, const char *path)
{
    kernel_symbol_vec all = {0}, *symbols = &target->state->symbols;
    TRY(elf_read_symbols(&target->arena, path, &all));
    VEC_EACH(symbol, &all) {
        if (!strchr("UAaNn", symbol->type) && !is_padding(symbol->name))
            VEC_PUSH(symbols, *symbol);
    }
    if (symbols->count)
        qsort(symbols->items, symbols->count, sizeof(*symbols->items), compare_addresses);
    return NULL;
}

/* Debian's /boot/System.map is a placeholder of one line; its debug package has the real one. */
static struct error *read_from_disk(struct target *target)
{
    struct arena *arena = &target->arena;
    struct target_state *state = target->state;
    const char *tree = target->build_tree ? target->build_tree : state->module_folder;
    const char *maps[] = {
        arena_printf(arena, "%s/System.map", tree),
        arena_printf(arena, "%s/boot/System.map-%s", state->prefix, target->release),
        arena_printf(arena, "%s/usr/lib/debug/boot/System.map-%s", state->prefix, target->release),
    };
    for (size_t i = 0; i < COUNT_OF(maps) && state->symbols.count <= 1; i++) {
        state->symbols.count = 0;
        parse_symbols(target_try_text(target, maps[i]), &state->symbols);
    }
    if (state->symbols.count <= 1)
        error_free(read_vmlinux(target, arena_printf(arena, "%s/vmlinux", tree)));
    if (state->symbols.count > 1)
        return NULL;
    return error_hint(
        error_new("Linux %s is not running, and no System.map or vmlinux lists its symbols", target->release),
        "install its debug package (on Debian, linux-image-%s-dbg)", target->release);
}

static struct error *read_kallsyms(struct target *target)
{
    char *text = NULL;
    TRY(target_read_text(target, arena_printf(&target->arena, "%s/proc/kallsyms", target->root), &text));
    /* One block, which is likely to be enough, is far quicker to fill than one that grows. */
    kernel_symbol_vec *symbols = &target->state->symbols;
    symbols->capacity = strlen(text) / USUAL_LINE_BYTES + 1;
    symbols->items = xcalloc(symbols->capacity, sizeof(*symbols->items));
    parse_symbols(text, symbols);
    return NULL;
}

struct error *target_symbols(struct target *target, const kernel_symbol_vec **symbols)
{
    struct target_state *state = target->state;
    if (!state->symbols_read)
        TRY(state->has_view ? read_kallsyms(target) : read_from_disk(target));
    state->symbols_read = true;
    *symbols = &state->symbols;
    return NULL;
}

bool symbol_is_code(const struct kernel_symbol *symbol)
{
    return strchr("tTwW", symbol->type) != NULL;
}
