// SPDX-License-Identifier: GPL-2.0-only
/* From a symbol, or an address in DWARF, to a site that the kernel can find and may safely probe. */
#include "probes/deny.h"
#include "probes/search.h"
#include "probes/variables.h"

#include <inttypes.h>

const char *symbol_unsafe_reason(struct probe_resolver *resolver, const struct symbol_index *index,
                                 const struct symbol *symbol)
{
    if (symbol->is_freed)
        return "runs only while the kernel boots, and its code is gone";
    if (index->is_loaded && target_forbids_kprobe(resolver->target, symbol->kernel))
        return "is on the kernel's kprobe blacklist";
    return deny_reason(symbol->kernel->module, symbol->source_name);
}

static void skip(struct search *search, const struct symbol *symbol, const char *reason)
{
    if (!search->first_unsafe) {
        search->first_unsafe = symbol->kernel->name;
        search->unsafe_reason = reason;
    }
    if (search->resolver->verbose)
        notice("not probing %s: it %s", symbol->kernel->name, reason);
}

void site_set_symbol(struct probe_resolver *resolver, const struct symbol_index *index, struct site *site,
                     const struct symbol *symbol, const struct symbol *anchor)
{
    const struct kernel_symbol *kernel = symbol->kernel;
    const struct symbol *kernel_anchor = symbols_named(index, PT_ANCHOR_SYMBOL);
    const bool has_address = index->is_loaded && kernel->address;
    site->function = kernel->name;
    site->module = kernel->module;
    site->text.symbol = anchor->kernel->name;
    site->text.offset = (uint32_t)(kernel->address - anchor->kernel->address);
    site->text.rank = symbol_rank(index, symbol, &site->text.namesakes);
    site->text.is_vetted =
        site->place != PLACE_INSIDE && has_address && kernel_anchor && target_has_blacklist(resolver->target);
    if (site->text.is_vetted && !kernel->module)
        site->text.from_anchor = (int64_t)(kernel->address - kernel_anchor->kernel->address);
    /* One function may have several names, and must still count once. */
    site->identity =
        has_address ? arena_printf(resolver->arena, "function %" PRIx64, kernel->address)
                    : arena_printf(resolver->arena, "function %s:%s", kernel->module ?: "", kernel->name);
}

static struct site *place(struct search *search, const struct symbol *symbol, uint32_t offset,
                          enum place place)
{
    const char *reason = symbol_unsafe_reason(search->resolver, search->index, symbol);
    const struct symbol *anchor =
        reason || search->resolver->listing ? symbol : symbols_anchor(search->index, symbol);
    if (!anchor)
        reason = search->index->is_loaded
                     ? "shares its name, and the addresses that tell them apart are not known"
                     : "shares its name, and can be told apart only once its module is loaded";
    if (reason) {
        skip(search, symbol, reason);
        return NULL;
    }
    struct site *site = request_add_site(search->request, place, PT_FAMILY_FUNCTION);
    site->variant = "function";
    site->from_wildcard = search->is_wide || search->module_is_glob;
    site->text.max_active = search->max_active;
    site_set_symbol(search->resolver, search->index, site, symbol, anchor);
    site->text.offset += offset;
    search->found++;
    return site;
}

struct site *place_at_function(struct search *search, const struct symbol *symbol)
{
    return place(search, symbol, 0, search->request->detail & AT_RETURN ? PLACE_RETURN : PLACE_ENTRY);
}

/* The kernel itself refuses an offset that is not at the start of an instruction. */
struct site *place_at_offset(struct search *search, const struct symbol *symbol, uint32_t offset)
{
    const uint64_t extent = symbol_extent(search->index, symbol);
    if (offset >= extent) {
        skip(search, symbol,
             extent ? "is shorter than that offset"
             : search->index->is_loaded
                 ? "has no known address, so an offset cannot be checked"
                 : "is in a module that is not loaded, so an offset cannot be checked");
        return NULL;
    }
    struct site *site = place(search, symbol, offset, PLACE_INSIDE);
    if (site)
        site->identity = arena_printf(search->resolver->arena, "%s+%u", site->identity, offset);
    return site;
}

const struct symbol *symbol_holding(const struct search *search, const struct instance *instance,
                                    uint64_t address, uint32_t *offset)
{
    struct code_position position;
    if (!code_position_of(search->dwarf, address, instance->name, &position))
        return NULL;
    *offset = position.offset;
    const struct symbol *symbol =
        symbols_ranked(search->index, search->module, position.symbol, position.rank, position.namesakes);
    return symbol && !symbol_is_label(symbol) ? symbol : NULL;
}

struct site *place_inside(struct search *search, const struct instance *instance, uint64_t address,
                          bool is_entry)
{
    struct arena *arena = search->resolver->arena;
    uint32_t offset = 0;
    const struct symbol *host = symbol_holding(search, instance, address, &offset);
    struct site *site = host ? place(search, host, offset, PLACE_INSIDE) : NULL;
    if (!site)
        return NULL;
    struct site_code code = {search->dwarf, *instance, address, is_entry, host->kernel->name, offset};
    site->text.code = arena_copy(arena, &code, sizeof(code));
    site->function = instance->name;
    /* Places that share an address are still apart: each has its own function and variables. */
    site->identity = arena_printf(arena, "%s+%u in %" PRIx64, site->identity, offset, instance->entry_offset);
    return site;
}
