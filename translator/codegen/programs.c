// SPDX-License-Identifier: GPL-2.0-only
/* pt_script.programs. A table is written as a string of its bytes, which compiles far faster than numbers. */
#include "codegen/emitter.h"

enum {
    BYTES_ON_A_LINE = 1024
};

static const char *write_bytes(struct emitter *e, struct strbuf *out, const char *table, size_t index,
                               const void *items, size_t size)
{
    const char *name = TEXT(e, "%s_of_program_%zu", table, index);
    strbuf_printf(out, "static const char %s[] __attribute__((aligned(8))) = \"", name);
    for (size_t i = 0; i < size; i++) {
        const unsigned byte = ((const unsigned char *)items)[i];
        const char escape[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                               (char)('0' + (byte & 7))};
        strbuf_append(out, escape, sizeof(escape));
        if (i % BYTES_ON_A_LINE == BYTES_ON_A_LINE - 1)
            strbuf_puts(out, "\"\n\"");
    }
    strbuf_puts(out, "\";\n");
    return name;
}

#define WRITE_TABLE(table)                               \
    strbuf_printf(                                       \
        &rows, "\n     ." #table " = (const void *)%s,", \
        write_bytes(e, out, #table, i, each->table.items, each->table.count * sizeof(*each->table.items)))

static void write_kernel_lines(struct emitter *e, struct strbuf *out)
{
    const struct program_tables *each = &e->program->kernel_lines;
    const size_t i = e->program->programs.count;
    AUTO_STRBUF struct strbuf rows = {0};
    WRITE_TABLE(lines);
    WRITE_TABLE(texts);
    strbuf_printf(out, "static const struct pt_program kernel_lines = {%s .line_count = %zu};\n", rows.data,
                  each->lines.count);
}

void write_programs(struct emitter *e, struct strbuf *out)
{
    if (e->program->kernel_lines.lines.count)
        write_kernel_lines(e, out);
    AUTO_STRBUF struct strbuf rows = {0};
    for (size_t i = 0; i < e->program->programs.count; i++) {
        const struct program_tables *each = &e->program->programs.items[i];
        strbuf_printf(&rows, "    {.path = %s, .version = {%llu, %llu, %#x}, .is_needed = %d,",
                      string_text(e, each->path), each->version.size, each->version.offset,
                      each->version.word, each->is_needed);
        if (each->is_described) {
            WRITE_TABLE(rules);
            WRITE_TABLE(frames);
            WRITE_TABLE(functions);
            WRITE_TABLE(lines);
            WRITE_TABLE(texts);
        }
        strbuf_printf(&rows, "\n     .frame_count = %zu, .function_count = %zu, .line_count = %zu},\n",
                      each->frames.count, each->functions.count, each->lines.count);
    }
    if (rows.length)
        strbuf_printf(out, "static const struct pt_program programs[] = {\n%s};\n", rows.data);
}
