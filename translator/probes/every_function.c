// SPDX-License-Identifier: GPL-2.0-only
#include "probes/every_function.h"

#include "probes/search.h"

static struct site *entry_of(struct probe_resolver *resolver, const struct symbol_index *index,
                             const struct symbol *symbol, const struct symbol *anchor)
{
    struct site *site = ARENA_NEW(resolver->arena, struct site);
    *site = (struct site){
        .point = symbol->kernel->name,
        .place = PLACE_ENTRY,
        .family = PT_FAMILY_FUNCTION,
        .text = {.origin = symbol_origin(index, symbol)->kernel,
                 .source_name = symbol->source_name,
                 .is_part = symbol->role == SYMBOL_PART},
    };
    site_set_symbol(resolver, index, site, symbol, anchor);
    return site;
}

uint32_t every_function(struct probe_resolver *resolver, site_vec *sites)
{
    const struct symbol_index *index = symbols_open(resolver, NULL);
    uint32_t left_out = 0;
    if (!index)
        return 0;
    VEC_EACH(symbol, &index->symbols) {
        if (symbol->role == SYMBOL_OTHER || symbol->is_freed || symbol_is_label(symbol))
            continue;
        const struct symbol *anchor =
            symbol_unsafe_reason(resolver, index, symbol) ? NULL : symbols_anchor(index, symbol);
        if (anchor)
            VEC_PUSH_IN(resolver->arena, sites, entry_of(resolver, index, symbol, anchor));
        left_out += !anchor;
    }
    return left_out;
}

bool can_hook_every_function(struct probe_resolver *resolver)
{
    const struct symbol_index *index = symbols_open(resolver, NULL);
    /* Without an index, there has been an error already. */
    return !index || symbols_named(index, "ftrace_set_filter_ips");
}
