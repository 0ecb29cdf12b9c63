// SPDX-License-Identifier: GPL-2.0-only
/* The storage of globals, and the const tables that handlers refer to. */
#include "codegen/emitter.h"
#include "sema/regex.h"

static void write_shape(struct emitter *e, struct strbuf *out, const struct variable *global)
{
    static const char *const value_types[] = {
        [TYPE_LONG] = "PT_NUMBER", [TYPE_STRING] = "PT_STRING", [TYPE_STATS] = "PT_STATISTIC"};
    const struct pt_stat_shape *stat = &global->stat;
    unsigned string_keys = 0;
    for (size_t i = 0; i < global->key_count; i++)
        string_keys |= (unsigned)(variable_key_type(global, i) == TYPE_STRING) << i;
    strbuf_printf(out,
                  "PT_MAYBE_UNUSED static const struct pt_map_shape shape_%zu = {\n"
                  "    .name = %s, .capacity = %u, .wraps = %d, .key_count = %zu, .string_keys = %#x,\n"
                  "    .value_type = %s, .orders = %zu,\n"
                  "    .stat = {.histogram = %u, .buckets = %u, .low = %s, .step = %s, .keeps_squares = %u,\n"
                  "             .extra_margin = %d},\n};\n",
                  global->index, string_text(e, global->name), global->capacity, global->global->wraps,
                  global->key_count, string_keys, value_types[variable_type(global)],
                  e->sorts[global->index].count, stat->histogram, stat->buckets, number_text(e, stat->low),
                  number_text(e, stat->step), stat->keeps_squares,
                  e->program->histogram_margin - PT_USUAL_MARGIN);
}

static void write_storage(struct emitter *e, struct strbuf *out, const struct variable *global)
{
    strbuf_puts(out, "PT_MAYBE_UNUSED static ");
    if (global->key_count)
        strbuf_printf(out, "struct pt_map global_%zu;\n", global->index);
    else if (global->is_statistic)
        strbuf_printf(out, "pt_u64 global_%zu[PT_STAT_WORDS(%u)];\n", global->index, global->stat.buckets);
    else if (variable_type(global) == TYPE_STRING)
        strbuf_printf(out, "char global_%zu[%u];\n", global->index, e->program->limits.string_size);
    else
        strbuf_printf(out, "pt_s64 global_%zu;\n", global->index);
}

static void write_shard(const struct emitter *e, struct strbuf *out)
{
    strbuf_puts(out, "struct shard {\n");
    VEC_EACH(each, &e->program->globals) {
        const struct variable *global = *each;
        if (!global->is_sharded)
            continue;
        if (e->knows_rows[global->index])
            strbuf_printf(out, "    struct pt_known_row part_%zu_rows[%zu];\n", global->index,
                          e->program->attachments.count);
        if (global->key_count)
            strbuf_printf(out, "    struct pt_cells part_%zu;\n", global->index);
        else if (global->is_statistic)
            strbuf_printf(out, "    pt_u64 part_%zu[PT_STAT_WORDS(%u)];\n", global->index,
                          global->stat.buckets);
        else
            strbuf_printf(out, "    pt_s64 part_%zu;\n", global->index);
    }
    strbuf_puts(out, "};\n");
}

void write_globals(struct emitter *e, struct strbuf *out)
{
    const variable_vec *globals = &e->program->globals;
    AUTO_STRBUF struct strbuf rows = {0};
    VEC_EACH(each, globals) {
        const struct variable *global = *each;
        const size_t i = global->index;
        write_storage(e, out, global);
        if (global->key_count || global->is_statistic || global->is_sharded)
            write_shape(e, out, global);
        if (global->is_sharded)
            strbuf_printf(&rows,
                          "    {&shape_%zu, &global_%zu, 1, __builtin_offsetof(struct shard, part_%zu)},\n",
                          i, i, i);
        else
            strbuf_puts(&rows,
                        global->key_count ? TEXT(e, "    {&shape_%zu, &global_%zu},\n", i, i) : "    {0},\n");
    }
    write_shard(e, out);
    if (globals->count)
        strbuf_printf(out, "static const struct pt_global globals[] = {\n%s};\n", rows.data);
}

size_t table_regex(struct emitter *e, const struct compiled_regex *regex)
{
    struct strbuf *out = &e->declarations;
    size_t index = e->regex_count++;
    strbuf_printf(out, "static const struct pt_regex_step regex_steps_%zu[] = {", index);
    VEC_EACH(step, &regex->steps)
        strbuf_printf(out, "{%u, %u}, ", step->action, step->operand);
    strbuf_printf(out, "};\nstatic const struct pt_byte_set regex_sets_%zu[] = {", index);
    VEC_EACH(set, &regex->sets)
        strbuf_printf(out, "{{%#llx, %#llx, %#llx, %#llx}}, ", set->bits[0], set->bits[1], set->bits[2],
                      set->bits[3]);
    strbuf_printf(
        out, "};\nstatic const struct pt_regex regex_%zu = {regex_steps_%zu, regex_sets_%zu, %zu, %u};\n",
        index, index, index, regex->steps.count, regex->group_count);
    if (regex->steps.count > e->most_regex_steps)
        e->most_regex_steps = regex->steps.count;
    if (regex->group_count > e->most_regex_groups)
        e->most_regex_groups = regex->group_count;
    return index;
}

/* Loops that sort alike share an order, even when nested: the array cannot change inside either. */
size_t table_sort(struct emitter *e, const struct variable *array, struct pt_sort sort)
{
    sort_vec *sorts = &e->sorts[array->index];
    VEC_EACH(known, sorts)
        if (known->column == sort.column && known->extractor == sort.extractor &&
            known->descending == sort.descending)
            return known->order;
    sort.order = (pt_u32)sorts->count;
    VEC_PUSH_IN(&e->arena, sorts, sort);
    strbuf_printf(&e->declarations,
                  "static const struct pt_sort sort_%zu_%u = {.order = %u, .column = %u, .extractor = %u, "
                  ".descending = %u};\n",
                  array->index, sort.order, sort.order, sort.column, sort.extractor, sort.descending);
    return sort.order;
}
