// SPDX-License-Identifier: GPL-2.0-only
/* kernel.data: the CPU's watchpoints, on a variable of vmlinux or on an address. */
#include "probes/family.h"
#include "probes/variables.h"

#include <string.h>

enum {
    LONGEST_WATCH = 8
};

static bool find_variable(const struct probe_request *request, const struct node *name,
                          struct pt_watchpoint_site *watch)
{
    struct probe_resolver *resolver = request->resolver;
    struct cvariable variable = {0};
    struct probe_miss miss = {0};
    if (!globals_find(resolver, &(struct global_request){.name = name->text}, &variable, &miss)) {
        resolver_miss(resolver, name->span, D_NO_VARIABLE, "%s",
                      miss.message
                          ?: arena_printf(resolver->arena, "the kernel has no variable '%s'", name->text));
        return false;
    }
    const struct piece *piece = variable.location.pieces.count == 1 ? variable.location.pieces.items : NULL;
    if (!piece || piece->kind != PIECE_MEMORY || piece->formula->kind != FORMULA_KERNEL_ADDRESS ||
        variable.location.is_per_cpu) {
        resolver_miss(resolver, name->span, D_UNAVAILABLE, "'%s' is not at one address that could be watched",
                      name->text);
        return false;
    }
    watch->is_anchored = true;
    watch->address = piece->formula->number;
    return true;
}

static void resolve_watchpoint(const struct probe_request *request)
{
    struct probe_resolver *resolver = request->resolver;
    const struct node *subject = request_component(request, "data")->argument;
    const struct point_component *length = request_component(request, "length");
    struct pt_watchpoint_site watch = {subject->number, .length = 1, .sees_reads = request->detail};
    int64_t wanted = 1;
    if (strcmp(resolver->target->arch, "x86_64") != 0) {
        resolver_miss(resolver, request->point->span, D_UNSUPPORTED,
                      "watchpoints work only on x86-64: arm64 cannot go on past one that a module has set");
        return;
    }
    if ((length && !request_number(request, length, 1, LONGEST_WATCH, &wanted)) ||
        (subject->kind == NODE_STRING && !find_variable(request, subject, &watch)))
        return;
    while (watch.length < wanted)
        watch.length *= 2;
    if (!watch.is_anchored && (uint64_t)watch.address % watch.length) {
        diag_error(resolver->diags, subject->span, D_POINT_ARGUMENT,
                   "a watchpoint of %u bytes needs an address that is a multiple of that", watch.length);
        return;
    }
    struct site *site = request_add_site(request, PLACE_HOOK, PT_FAMILY_WATCHPOINT);
    site->watchpoint = watch;
    site->identity = arena_printf(resolver->arena, "watchpoint %d %lld %u %d", watch.is_anchored,
                                  watch.address, watch.length, watch.sees_reads);
}

// clang-format off
#define ACCESSES(start) {start ".write", resolve_watchpoint, false}, {start ".rw", resolve_watchpoint, true}
// clang-format on

const struct probe_form watchpoint_forms[] = {
    ACCESSES("kernel.data(S)"),
    ACCESSES("kernel.data(N)"),
    ACCESSES("kernel.data(N).length(N)"),
    {0},
};
