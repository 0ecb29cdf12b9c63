// SPDX-License-Identifier: GPL-2.0-only
#include "results/listing.h"

#include "results/json_writer.h"

#include <inttypes.h>
#include <string.h>

const struct field instruction_fields[] = {
    FIELD_COUNT(listed_instruction, offset),
    FIELD_OPTIONAL(listed_instruction, size),
    FIELD_OPTIONAL(listed_instruction, samples),
    FIELD_OPTIONAL(listed_instruction, events),
    {0},
};

const char *source_text(struct arena *arena, const char *file, uint64_t line)
{
    return file ? arena_printf(arena, "%s:%" PRIu64, file, line) : "";
}

void json_source(struct strbuf *out, const char *file, uint64_t line)
{
    if (file) {
        json_string(out, "file", file);
        json_count(out, "line", line);
    } else {
        json_null(out, "file");
        json_null(out, "line");
    }
}

void json_listing(struct strbuf *out, const char *name, const listing *instructions, bool with_samples)
{
    json_open(out, name, '[');
    VEC_EACH(instruction, instructions) {
        json_open(out, NULL, '{');
        json_count(out, "offset", instruction->offset);
        json_count(out, "size", instruction->size);
        if (with_samples) {
            json_count(out, "samples", instruction->samples);
            json_count(out, "events", instruction->events);
        }
        json_string(out, "text", instruction->text);
        json_source(out, instruction->file, instruction->line);
        json_close(out, '}');
    }
    json_close(out, ']');
}

bool listing_skips(const listing *instructions, const struct listed_instruction *instruction)
{
    return instruction > instructions->items && instruction[-1].size &&
           instruction[-1].offset + instruction[-1].size != instruction->offset;
}

static void add_cell(struct grid *grid, const listing *instructions,
                     const struct listed_instruction *instruction, const char *gap, struct grid_cell cell)
{
    if (listing_skips(instructions, instruction))
        grid_cell(grid, INK_FAINT, gap);
    grid_cell(grid, cell.ink, cell.text);
}

void listing_fill(struct grid *grid, const listing *instructions, const enum ink *inks)
{
    bool has_lines = false;
    grid_column(grid, "", "offset", 0);
    VEC_EACH(each, instructions) {
        add_cell(grid, instructions, each, "",
                 (struct grid_cell){arena_printf(grid->arena, "+0x%" PRIx64, each->offset), INK_FAINT});
        has_lines |= each->file != NULL;
    }
    grid_text_column(grid, "instruction", 0);
    VEC_EACH(each, instructions)
        add_cell(grid, instructions, each, "...",
                 (struct grid_cell){each->text, inks[each - instructions->items]});
    if (!has_lines)
        return;
    const char *before = "";
    grid_text_column(grid, "source", 0);
    VEC_EACH(each, instructions) {
        /* A terminal has no room for folders, and the end of the text is what matters. */
        const char *slash = each->file && grid->view->width ? strrchr(each->file, '/') : NULL;
        const char *source = source_text(grid->arena, slash ? slash + 1 : each->file, each->line);
        add_cell(grid, instructions, each, "",
                 (struct grid_cell){strcmp(source, before) != 0 || each->samples ? source : "", INK_FAINT});
        before = source;
    }
}
