// SPDX-License-Identifier: GPL-2.0-only
/* Folded stacks, for flame-graph tools: `caller;callee WEIGHT`, by the first event's self cost. */
#include "results/format.h"
#include "results/text.h"

#include <inttypes.h>

static void put_frame(const char *label, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    for (const char *text = text_printable(&arena, label); *text; text++) {
        if (*text == ';')
            strbuf_puts(out, "\\x3b");
        else
            strbuf_putc(out, *text);
    }
}

static void put_path(const struct profile *profile, const struct call_path *path, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_VEC VEC(uint64_t) rows = {0};
    const struct call_path *outermost = path;
    for (; outermost->caller >= 0; outermost = &profile->paths.items[outermost->caller])
        VEC_PUSH(&rows, outermost->row);
    VEC_PUSH(&rows, outermost->row);
    if (outermost->caller == CALLER_UNKNOWN)
        strbuf_puts(out, "[callers not kept];");
    while (rows.count) {
        put_frame(row_label(&arena, &profile->rows.items[rows.items[--rows.count]]), out);
        strbuf_putc(out, rows.count ? ';' : ' ');
    }
    strbuf_printf(out, "%" PRIu64 "\n", path->self[0]);
}

void write_folded(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    VEC_EACH(path, &profile->paths)
        if (path->self[0])
            put_path(profile, path, out);
}

/* Without stacks, each function stands alone. */
void write_samples_folded(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_ARENA struct arena arena = {0};
    VEC_EACH(stack, &samples->stacks) {
        VEC_EACH(frame, &stack->frames) {
            strbuf_puts(out, frame > stack->frames.items ? ";" : "");
            put_frame(*frame, out);
        }
        strbuf_printf(out, " %" PRIu64 "\n", stack->events);
    }
    for (size_t i = 0; !samples->stacks.count && i < samples->functions.count; i++) {
        const struct sampled_function *function = &samples->functions.items[i];
        put_frame(sampled_label(&arena, function), out);
        strbuf_printf(out, " %" PRIu64 "\n", function->events);
    }
}

/* Each step weighs what the next leaves of it. */
void write_stall_folded(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_ARENA struct arena arena = {0};
    AUTO_STRBUF struct strbuf frames = {0};
    for (size_t i = 0; i < stall->path.count; i++) {
        const struct stall_step *step = &stall->path.items[i];
        const uint64_t inner = i + 1 < stall->path.count ? step[1].counts[0] : 0;
        strbuf_puts(&frames, i ? ";" : "");
        put_frame(stall_step_text(&arena, step), &frames);
        if (step->counts[0] > inner)
            strbuf_printf(out, "%s %" PRIu64 "\n", strbuf_text(&frames), step->counts[0] - inner);
    }
}
