// SPDX-License-Identifier: GPL-2.0-only
/* The sites that measure_graph() needs: one for every function. See runtime/kernel/graph.h. */
#include "probes/every_function.h"
#include "probes/process.h"
#include "sema/passes.h"

#include <fnmatch.h>
#include <string.h>

/* An interrupt's way in and out is taken out of the call that it stops, although the kernel counts it as
 * none. */
static const char *const interrupt_ways[] = {"irq_enter_rcu",
                                             "irq_exit_rcu",
                                             "irq_enter",
                                             "irq_exit",
                                             "raw_irqentry_exit_cond_resched",
                                             "irqentry_exit_cond_resched"};

static bool names_site(struct arena *arena, const char *word, const struct site *site)
{
    const char *colon = strstr(word, "::") == strchr(word, ':') ? NULL : strchr(word, ':'),
               *name = colon ? colon + 1 : word;
    return (fnmatch(name, site_text(site)->source_name ?: site->function, 0) == 0 ||
            strcmp(name, site->function) == 0) &&
           (!colon ||
            fnmatch(arena_strndup(arena, word, (size_t)(colon - word)), site->module ?: "kernel", 0) == 0);
}

static void mark_hidden(struct sema *sema, struct span span)
{
    VEC_EACH(each, &sema->program->attachments)
        for (size_t i = 0; (*each)->is_in_graph && i < COUNT_OF(interrupt_ways); i++)
            (*each)->hides |= strcmp((*each)->site->function, interrupt_ways[i]) == 0;
    VEC_EACH(word, &sema->input->excluded) {
        bool is_found = false;
        VEC_EACH(each, &sema->program->attachments)
            if ((*each)->is_in_graph && names_site(sema->arena, *word, (*each)->site))
                is_found = (*each)->hides = true;
        if (!is_found)
            diag_error(sema->diags, span, D_NO_FUNCTION,
                       "--exclude '%s' names no function that can be probed", *word);
    }
}

static bool kernel_has_a_way(struct target *target)
{
    return target_config(target, "CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS") ||
           (strcmp(target->arch, "arm64") == 0 && target_config(target, "CONFIG_DYNAMIC_FTRACE_WITH_REGS"));
}

/* Gives the first. */
static const struct attachment *mark_roots(struct program *program)
{
    const struct attachment *first = NULL;
    VEC_EACH(each, &program->attachments) {
        VEC_EACH(step, &(*each)->steps)
            (*each)->opens_graph |= (step->handler->effects & EFFECT_OPENS_GRAPH) != 0;
        (*each)->is_in_graph = (*each)->opens_graph;
        if ((*each)->opens_graph && !first)
            first = *each;
    }
    return first;
}

/* A root in a program has that file's functions under it, and one in the kernel has the kernel's. */
static void attach_under(struct sema *sema, struct table *attachments, const struct attachment *root)
{
    site_vec sites = {0};
    if (root->site->family == PT_FAMILY_PROCESS) {
        sema->program->unprobed += process_every_function(&sema->resolver, root->site, &sites);
        notice("notice: every call of a function in %s now takes two traps, under the root or not. That is a "
               "few "
               "microseconds each, which the figures leave out",
               root->site->module);
    } else if (!kernel_has_a_way(sema->input->target)) {
        diag_error(sema->diags, root->span, D_UNSUPPORTED,
                   "a graph needs ftrace's direct calls, or on arm64 its saved registers, and this kernel "
                   "has neither");
    } else if (!can_hook_every_function(&sema->resolver)) {
        diag_error(sema->diags, root->span, D_UNSUPPORTED,
                   "a graph needs ftrace to hook many functions at once, and this kernel lacks "
                   "ftrace_set_filter_ips, which came with Linux 5.18");
    } else {
        sema->program->unprobed += every_function(&sema->resolver, &sites);
    }
    VEC_EACH(site, &sites)
        sites_attachment(sema, attachments, *site, root->span)->is_in_graph = true;
}

void measured_graph_attach(struct sema *sema, struct table *attachments)
{
    struct program *program = sema->program;
    const struct attachment *root = mark_roots(program);
    if (!root && (sema->input->excluded.count || sema->input->graph_depth))
        diag_error(sema->diags, (struct span){sema->input->script->source, 0, 0}, D_CONTEXT,
                   "--depth and --exclude bound a graph, and the script never calls measure_graph()");
    if (!root)
        return;
    struct table covered = {0};
    for (size_t i = 0, count = program->attachments.count; i < count; i++) {
        const struct attachment *each = program->attachments.items[i];
        const char *world = each->site->family == PT_FAMILY_PROCESS ? each->site->module : "";
        if (each->opens_graph && !table_get(&covered, world))
            attach_under(sema, attachments, each);
        if (each->opens_graph)
            table_set(sema->arena, &covered, world, program);
    }
    mark_hidden(sema, root->span);
}
