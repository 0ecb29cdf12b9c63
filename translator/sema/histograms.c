// SPDX-License-Identifier: GPL-2.0-only
/* A statistic keeps the one histogram that the script asks of it. */
#include "sema/passes.h"

static bool read_linear(struct sema *sema, const struct node *call, struct pt_stat_shape *shape)
{
    for (size_t i = 1; i < call->children.count; i++) {
        if (node_child(call, i)->kind != NODE_NUMBER) {
            diag_error(sema->diags, node_child(call, i)->span, D_NOT_LITERAL,
                       "the bounds and the interval of a histogram must be literal numbers");
            return false;
        }
    }
    int64_t low = node_child(call, 1)->number, high = node_child(call, 2)->number,
            step = node_child(call, 3)->number;
    if (step <= 0 || high < low) {
        diag_error(sema->diags, call->span, D_HISTOGRAM,
                   "@hist_linear(statistic, low, high, interval) needs low <= high and an interval above 0");
        return false;
    }
    /* One more bucket holds `high`, and two hold what is out of range. */
    const uint64_t extra = 3, steps = ((uint64_t)high - (uint64_t)low) / (uint64_t)step;
    if (steps > PT_MAX_BUCKETS - extra) {
        diag_error(sema->diags, call->span, D_HISTOGRAM, "this histogram is over the limit of %d buckets",
                   PT_MAX_BUCKETS);
        diag_fix(sema->diags, "use a wider interval, or @hist_log");
        return false;
    }
    shape->low = low;
    shape->step = step;
    shape->buckets = (pt_u32)(steps + extra);
    return true;
}

void histogram_declare(struct sema *sema, struct variable *statistic, const struct node *call)
{
    struct pt_stat_shape *known = &statistic->stat;
    struct pt_stat_shape shape = {.histogram = call->call->builtin->detail,
                                  .buckets = PT_LOG_BUCKETS,
                                  .keeps_squares = known->keeps_squares};
    if (shape.histogram == PT_HISTOGRAM_LINEAR && !read_linear(sema, call, &shape))
        return;
    if (!known->histogram) {
        *known = shape;
        statistic->histogram_span = call->span;
    } else if (known->histogram != shape.histogram || known->buckets != shape.buckets ||
               known->low != shape.low || known->step != shape.step) {
        diag_error(sema->diags, call->span, D_HISTOGRAM, "'%s' already has another histogram",
                   statistic->name);
        diag_fix(sema->diags, "add the values to a second global for this one");
        diag_note(sema->diags, statistic->histogram_span, "the first is here");
    }
}
