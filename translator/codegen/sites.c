// SPDX-License-Identifier: GPL-2.0-only
/* The tables of handlers, steps and sites. */
#include "codegen/emitter.h"
#include "probes/process.h"

#include <inttypes.h>

static bool only_measures(const struct node *node)
{
    if ((node->kind == NODE_BLOCK || node->kind == NODE_EXPRESSION) && node->children.count == 1)
        return only_measures(node_child(node, 0));
    return node_is_builtin(node, FORM_MEASURE) && !node->children.count;
}

static unsigned handler_flags(const struct handler *handler)
{
    return (handler->effects & EFFECT_WAITS ? PT_WAITS : 0) |
           (handler->effects & EFFECT_MEASURES ? PT_MEASURES : 0) |
           (handler->effects & EFFECT_USES_COST ? PT_USES_COST : 0) | (handler->probe ? 0 : PT_SAVES_ENTRY) |
           (only_measures(handler->routine->body) ? PT_ONLY_MEASURES : 0);
}

/* Returns the name of the C function that the runtime is to call. */
static const char *write_wrapper(struct emitter *e, struct strbuf *out, const struct handler *handler)
{
    size_t index = handler->routine->index;
    bool reads_match = handler->effects & EFFECT_READS_MATCH;
    if (!reads_match && !handler->refreshes.count)
        return TEXT(e, "routine_%zu", index);
    strbuf_printf(out, "static void wrapper_%zu(struct pt_context *c)\n{\n%s    routine_%zu(c);\n", index,
                  reads_match ? "    pt_match_forget(c);\n" : "", index);
    VEC_EACH(condition, &handler->refreshes)
        strbuf_printf(out, "    if (c->holds_locks) pt_condition_refresh(c, routine_%zu);\n",
                      (*condition)->routine->index);
    strbuf_puts(out, "}\n");
    return TEXT(e, "wrapper_%zu", index);
}

static void write_handler(struct emitter *e, struct strbuf *out, const struct handler *handler)
{
    size_t index = handler->routine->index;
    const char *run = write_wrapper(e, out, handler);
    if (handler->locks.count) {
        strbuf_printf(out, "static const struct pt_lock_use locks_%zu[] = {", index);
        VEC_EACH(lock, &handler->locks)
            strbuf_printf(out, "{%u, %u}, ", lock->global, lock->mode);
        strbuf_puts(out, "};\n");
    }
    strbuf_printf(out,
                  "static const struct pt_handler handler_%zu = {.run = %s, .locks = %s, .lock_count = %zu, "
                  ".flags = %u};\n",
                  index, run, handler->locks.count ? TEXT(e, "locks_%zu", index) : "0", handler->locks.count,
                  handler_flags(handler));
}

/* Returns the name of the array. Most sites of a wildcard have the same steps, and share one. */
static const char *write_steps(struct emitter *e, struct strbuf *out, struct table *written,
                               const step_vec *steps)
{
    if (!steps->count)
        return "0";
    AUTO_STRBUF struct strbuf rows = {0};
    VEC_EACH(step, steps) {
        strbuf_printf(&rows, "    {.handler = &handler_%zu, .condition = %u, .entry_offset = %u",
                      step->handler->routine->index, step->condition ? step->condition->number : 0,
                      step->entry_offset);
        if (step->handler->effects & EFFECT_POINT_NAMES)
            strbuf_printf(&rows, ", .pp = %s, .pn = %s", string_text(e, step->site->point),
                          string_text(e, step->name));
        strbuf_puts(&rows, "},\n");
    }
    char *name = table_get(written, rows.data);
    if (!name) {
        name = TEXT(e, "steps_%zu", written->count);
        table_set(&e->arena, written, arena_strdup(&e->arena, rows.data), name);
        strbuf_printf(out, "static const struct pt_step %s[] = {\n%s};\n", name, rows.data);
    }
    return name;
}

struct pt_function_site function_site_of(const struct attachment *attachment)
{
    const struct function_site *text = site_text(attachment->site);
    pt_u32 pointees = 0;
    VEC_EACH(value, &attachment->values.all)
        pointees |= (pt_u32)value->pointee << PT_POINTEE_BITS * value->slot;
    return (struct pt_function_site){
        .pointees = pointees,
        .flags = (attachment->values.is_system_call ? PT_SITE_IS_SYSTEM_CALL : 0) |
                 (attachment->site->place == PLACE_INSIDE ? PT_SITE_INSIDE : 0) |
                 (text->is_part ? PT_SITE_PART : 0) | (attachment->has_parts ? PT_SITE_HAS_PARTS : 0) |
                 (attachment->has_arguments_in_registers ? PT_SITE_ARGUMENTS_IN_REGISTERS : 0) |
                 (attachment->is_in_graph ? PT_SITE_IN_GRAPH : 0) | (attachment->hides ? PT_SITE_HIDES : 0) |
                 (attachment->opens_graph ? PT_SITE_OPENS_GRAPH : 0) |
                 (text->is_vetted ? PT_SITE_IS_VETTED : 0),
        .from_anchor = text->from_anchor,
        .offset = text->offset,
        .symbol = text->symbol,
        .shares_row = attachment->shares_row,
        .max_active = attachment->max_active,
    };
}

static void write_function_site(struct emitter *e, struct strbuf *row, const struct attachment *attachment)
{
    const struct pt_function_site text = function_site_of(attachment);
    strbuf_printf(row,
                  ".text = {.flags = %u, .symbol = %s, .offset = %u, .shares_row = %u, .max_active = %u, "
                  ".from_anchor = %lld}",
                  text.flags, string_text(e, text.symbol), text.offset, text.shares_row, text.max_active,
                  text.from_anchor);
    if (text.pointees)
        strbuf_printf(row, ", .text.pointees = %u", text.pointees);
}

static void write_exits(struct strbuf *row, const struct program_image *image,
                        const struct function_exits *exits)
{
    strbuf_printf(row, ",\n         .exit_count = %zu, .exits = (const struct pt_function_exit[]){",
                  exits->found.count);
    VEC_EACH(each, &exits->found) {
        uint64_t offset = 0, target = 0, code;
        program_image_offset(image, each->address, &offset);
        program_image_bytes(image, offset, &code, sizeof(code));
        if (each->target)
            program_image_offset(image, each->target, &target);
        strbuf_printf(row, "{%" PRIu64 ", %#" PRIx64 ", %" PRIu64 "}, ", offset, code, target);
    }
    strbuf_printf(row, "}");
}

static void write_process_site(struct emitter *e, struct strbuf *row, const struct attachment *attachment)
{
    const struct pt_process_site *place = &attachment->site->process.place;
    strbuf_printf(
        row,
        ".text = {.flags = %u, .shares_row = %u},\n"
        "     .process = &(const struct pt_process_site){.offset = %llu, .semaphore_offset = %llu,\n"
        "         .address = %lluULL, .file_size = %llu, .code = %#llx, .skipping = %u,\n"
        "         .program = %s, .pid = %u, .is_for_all = %d, .has_unknown_exits = %d, .loops = %d",
        function_site_of(attachment).flags, attachment->shares_row, place->offset, place->semaphore_offset,
        place->address, place->file_size, place->code, attachment->skipping, string_text(e, place->program),
        place->pid, place->is_for_all, attachment->exits.are_unknown, place->loops);
    if (attachment->exits.found.count)
        write_exits(row, &attachment->site->process.file->image, &attachment->exits);
    strbuf_printf(row, "}");
}

/* The member of struct pt_site's union. */
static void write_family_part(struct emitter *e, struct strbuf *row, const struct attachment *attachment)
{
    const struct site *site = attachment->site;
    switch (site->family) {
    case PT_FAMILY_FUNCTION:
        write_function_site(e, row, attachment);
        break;
    case PT_FAMILY_PROCESS:
        write_process_site(e, row, attachment);
        break;
    case PT_FAMILY_SYSCALL:
        strbuf_printf(row, ".syscall = %u", site->syscall);
        break;
    case PT_FAMILY_TIMER:
        strbuf_printf(row,
                      ".timer = {.interval = %" PRIu64 "ULL, .randomize = %" PRIu64 "ULL, .in_jiffies = %d}",
                      site->timer.interval, site->timer.randomize, site->timer.in_jiffies);
        break;
    case PT_FAMILY_TRACEPOINT:
        strbuf_printf(row, ".tracepoint = {.name = %s, .argument_count = %u}",
                      string_text(e, site->tracepoint.name), attachment->argument_count);
        break;
    case PT_FAMILY_PROCFS:
        strbuf_printf(row, ".procfs = {.path = %s, .mode = %#o, .buffer_size = %u, .is_write = %d}",
                      string_text(e, site->procfs.path), site->procfs.mode, site->procfs.buffer_size,
                      site->procfs.is_write);
        break;
    case PT_FAMILY_NETFILTER:
        strbuf_printf(row, ".netfilter = {.protocols = %u, .hook = %u, .priority = %d}",
                      site->netfilter.protocols, site->netfilter.hook, site->netfilter.priority);
        break;
    case PT_FAMILY_WATCHPOINT:
        strbuf_printf(row, ".watchpoint = {.address = %s, .length = %u, .is_anchored = %d, .sees_reads = %d}",
                      number_text(e, site->watchpoint.address), site->watchpoint.length,
                      site->watchpoint.is_anchored, site->watchpoint.sees_reads);
        break;
    default:
        break;
    }
}

void write_sites(struct emitter *e, struct strbuf *out)
{
    VEC_EACH(handler, &e->program->handlers)
        if ((*handler)->places)
            write_handler(e, out, *handler);

    AUTO_STRBUF struct strbuf rows = {0};
    struct table written = {0};
    VEC_EACH(each, &e->program->attachments) {
        const struct attachment *attachment = *each;
        const char *steps = write_steps(e, out, &written, &attachment->steps);
        const char *return_steps = write_steps(e, out, &written, &attachment->return_steps);
        const struct site *site = attachment->site;
        strbuf_printf(&rows, "    {.family = %u, .is_optional = %d, .entry_data_size = %u,\n", site->family,
                      attachment->optional, attachment->entry_data_size);
        strbuf_printf(&rows,
                      "     .steps = %s, .step_count = %zu, .return_steps = %s, .return_step_count = %zu,\n",
                      steps, attachment->steps.count, return_steps, attachment->return_steps.count);
        strbuf_printf(&rows, "     .function = %s, .module = %s, ",
                      site->function ? value_text(e, site->function) : "0", string_text(e, site->module));
        write_family_part(e, &rows, attachment);
        strbuf_puts(&rows, "},\n");
    }
    if (rows.length)
        strbuf_printf(out, "static const struct pt_site sites[] = {\n%s};\n", rows.data);
}
