// SPDX-License-Identifier: GPL-2.0-only
/* A diff as a page. Its flame graph is of both call trees laid over each other. */
#include "results/diff.h"
#include "results/html.h"

#include <string.h>

/* A compiler's suffix does not make another function. */
static const char *source_label(struct arena *arena, const char *label)
{
    return strchr(label, '[') ? label : diff_source_name(arena, label);
}

/* `both` has each of the diff's events twice: for the old run, and then for the new. */
static void add_side(const struct diff *diff, size_t side, struct call_tree *both)
{
    AUTO_CALL_TREE struct call_tree tree = diff->is_of_samples ? call_tree_of_samples(diff->samples[side])
                                                               : call_tree_of_profile(diff->profiles[side]);
    struct tree_node **places = ARENA_ARRAY(&tree.arena, struct tree_node *, tree.nodes.count);
    VEC_EACH(each, &tree.nodes) {
        const struct tree_node *node = *each;
        /* The roots are one, even where their names differ. */
        const bool is_root =
            diff->roots[side] && node->function->index == diff->roots[side]->row && !node->caller;
        struct tree_node *place = places[node->index] =
            is_root && !side && both->nodes.count
                ? both->nodes.items[0]
                : call_tree_node(both, node->caller ? places[node->caller->index] : NULL,
                                 source_label(&tree.arena, node->function->label), node->function->module);
        for (size_t event = 0; event < diff->events.count; event++)
            place->self[2 * event + side] +=
                node->self[profile_event_index(diff->profiles[side], diff->events.items[event])];
    }
}

static void put_flame_graph(const struct diff *diff, struct strbuf *out)
{
    AUTO_CALL_TREE struct call_tree both = {0};
    double *scales = ARENA_ARRAY(&both.arena, double, 2 * diff->events.count);
    for (size_t i = 0; i < 2 * diff->events.count; i++) {
        const char *event = diff->events.items[i / 2];
        VEC_PUSH_IN(&both.arena, &both.events,
                    diff->roots[0] ? arena_printf(&both.arena, "%s in one call", event) : event);
        scales[i] = diff->roots[0] ? diff_per_root_call(diff, i % 2, i / 2, 1) : 1;
    }
    add_side(diff, 1, &both);
    add_side(diff, 0, &both);
    html_flame_graph(&both, scales, out);
}

void write_diff_html(const struct diff *diff, const struct view *view, struct strbuf *out)
{
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){.selection = view->selection}};
    html_start("diff", out);
    for (size_t side = 0; side < 2; side++)
        html_element(out, "p", diff_run_text(&sections.arena, diff, side));
    VEC_EACH(warning, &diff->warnings)
        html_element(out, "p class=\"warning\"", *warning);
    put_flame_graph(diff, out);
    diff_fill(&sections, diff);
    html_sections(&sections, out);
    html_end(page_diff_script, out);
}
