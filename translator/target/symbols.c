// SPDX-License-Identifier: GPL-2.0-only
#include "target/elf.h"
#include "target/state.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 * 1024,
    NAME_BLOCK_BYTES = 2 * 1024 * 1024,
    USUAL_SYMBOLS = 256 * 1024, /* room that is never used costs nothing */
};

/* Every start reads a table of over 100,000 lines, and memory that it touches is most of the cost. */
struct symbol_reader {
    struct target *target;
    char *names; /* room for those to come */
    size_t room;
};

/* Eight digits at once. Those from 'a' to 'f' have bit 6 set, and 1 to 6 in their low bits. */
static uint64_t hex_word(const char *digits)
{
    uint64_t word;
    memcpy(&word, digits, sizeof(word));
    word = be64toh(word);
    word = (word & 0x0f0f0f0f0f0f0f0f) + 9 * (word >> 6 & 0x0101010101010101);
    word = (word | word >> 4) & 0x00ff00ff00ff00ff;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    return (word | word >> 16) & 0xffffffff;
}

/* Half of an x86 kernel's symbols only mark the room before a function. */
static bool is_padding(const char *name, size_t length)
{
    return length >= strlen("__pfx_") && memcmp(name, "__pfx_", strlen("__pfx_")) == 0;
}

static char *keep_name(struct symbol_reader *reader, const char *name, size_t length)
{
    if (reader->room <= length) {
        reader->names = xmalloc(reader->room = NAME_BLOCK_BYTES);
        VEC_PUSH_IN(&reader->target->arena, &reader->target->state->buffers, reader->names);
    }
    char *kept = memcpy(reader->names, name, length);
    kept[length] = '\0';
    reader->names += length + 1;
    reader->room -= length + 1;
    return kept;
}

/* A line is 16 digits of address, " TYPE NAME", and for a module a tab and "[MODULE]". */
static void parse_symbol(struct symbol_reader *reader, const char *line, const char *end)
{
    const char *name = line + strlen("0123456789abcdef T ");
    if (end <= name || name[-1] != ' ' || name[-3] != ' ' || is_padding(name, (size_t)(end - name)))
        return;
    char *kept = keep_name(reader, name, (size_t)(end - name));
    struct kernel_symbol symbol = {kept, .address = hex_word(line) << 32 | hex_word(line + 8),
                                   .type = name[-2]};
    char *tab = end[-1] == ']' ? strchr(kept, '\t') : NULL;
    if (tab && tab[1] == '[') {
        *tab = '\0';
        *strchrnul(tab + 1, ']') = '\0';
        symbol.module = tab + 2;
    }
    VEC_PUSH(&reader->target->state->symbols, symbol);
}

static struct error *read_table(struct target *target, const char *path)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(errno, "cannot open %s", path);
    kernel_symbol_vec *symbols = &target->state->symbols;
    VEC_FREE(symbols);
    *symbols = (kernel_symbol_vec){xmalloc(USUAL_SYMBOLS * sizeof(*symbols->items)), 0, USUAL_SYMBOLS};
    struct symbol_reader reader = {.target = target};
    char bytes[READ_BYTES];
    size_t held = 0;
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(fd, bytes + held, sizeof(bytes) - held))) != 0;) {
        if (got < 0)
            return error_errno(errno, "cannot read %s", path);
        const char *line = bytes, *end = bytes + held + got;
        for (const char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1)
            parse_symbol(&reader, line, newline);
        held = (size_t)(end - line);
        memmove(bytes, line, held);
    }
    parse_symbol(&reader, bytes, bytes + held);
    return NULL;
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
        if (!strchr("UAaNn", symbol->type) && !is_padding(symbol->name, strlen(symbol->name)))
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
    for (size_t i = 0; i < COUNT_OF(maps) && state->symbols.count <= 1; i++)
        error_free(read_table(target, maps[i]));
    if (state->symbols.count <= 1) {
        state->symbols.count = 0;
        error_free(read_vmlinux(target, arena_printf(arena, "%s/vmlinux", tree)));
    }
    if (state->symbols.count > 1)
        return NULL;
    return error_hint(
        error_new("Linux %s is not running, and no System.map or vmlinux lists its symbols", target->release),
        "install its debug package (on Debian, linux-image-%s-dbg)", target->release);
}

struct error *target_symbols(struct target *target, const kernel_symbol_vec **symbols)
{
    struct target_state *state = target->state;
    if (!state->symbols_read)
        TRY(state->has_view
                ? read_table(target, arena_printf(&target->arena, "%s/proc/kallsyms", target->root))
                : read_from_disk(target));
    state->symbols_read = true;
    *symbols = &state->symbols;
    return NULL;
}

bool symbol_is_code(const struct kernel_symbol *symbol)
{
    return symbol->type == 't' || symbol->type == 'T' || symbol->type == 'w' || symbol->type == 'W';
}
