// SPDX-License-Identifier: GPL-2.0-only
/* Variables of file scope. Without DWARF, the symbol table has their addresses and BTF a few of their types.
 */
#include "probes/symbols.h"
#include "probes/variables.h"
#include "target/programs.h"

#include <string.h>

static const struct formula *address_in_vmlinux(struct probe_resolver *resolver,
                                                const struct symbol_index *index, uint64_t address)
{
    const struct symbol *anchor = symbols_named(index, PT_ANCHOR_SYMBOL);
    if (!anchor || !anchor->kernel->address)
        return NULL;
    /* x86's per-CPU variables are offsets from zero, which do not move. */
    if ((int64_t)address >= 0)
        return formula_constant(resolver->arena, (int64_t)address);
    return formula_new(
        resolver->arena,
        (struct formula){FORMULA_KERNEL_ADDRESS, .number = (int64_t)(address - anchor->kernel->address)});
}

static bool is_per_cpu(const struct symbol_index *index, const struct kernel_symbol *symbol)
{
    const struct symbol *start = symbols_named(index, "__per_cpu_start"),
                        *end = symbols_named(index, "__per_cpu_end");
    return start && end && symbol->address >= start->kernel->address &&
           symbol->address < end->kernel->address;
}

static struct location locate(struct probe_resolver *resolver, const struct symbol_index *index,
                              const struct kernel_symbol *symbol)
{
    const struct formula *address =
        symbol->module ? formula_new(resolver->arena, (struct formula){FORMULA_MODULE_ADDRESS,
                                                                       .text = symbol->name, symbol->module})
                       : address_in_vmlinux(resolver, index, symbol->address);
    if (!address)
        return (struct location){.lack = "is at an address that the kernel shows only to root"};
    struct location location = location_whole(resolver->arena, PIECE_MEMORY, address);
    location.is_per_cpu = is_per_cpu(index, symbol);
    return location;
}

static void need_dwarf(struct probe_resolver *resolver, const struct global_request *request,
                       struct probe_miss *miss, const char *reason)
{
    *miss = (struct probe_miss){
        D_NEEDS_DWARF,
        .message = arena_printf(resolver->arena, "finding '%s' needs DWARF: %s", request->name, reason),
        .fix = debuginfo_dwarf_advice(resolver->debuginfo, request->module),
    };
}

static bool find_by_symbol(struct probe_resolver *resolver, const struct global_request *request,
                           struct cvariable *variable, struct probe_miss *miss)
{
    const char *module = request->module;
    bool is_loaded = !module || target_module_presence(resolver->target, module) == MODULE_LOADED;
    const struct symbol_index *index = symbols_open(resolver, is_loaded ? NULL : module);
    const struct kernel_symbol *found = NULL;
    for (const struct symbol *each = index ? symbols_named(index, request->name) : NULL; each;
         each = each->same_source_name) {
        if (!symbol_is_in(each, module) || strcmp(each->kernel->name, request->name) != 0)
            continue;
        /* Nothing tells which static variables the function can see. */
        if (request->is_implied && !strchr("ABDRV", each->kernel->type))
            continue;
        if (found) {
            need_dwarf(resolver, request, miss, "several symbols have this name");
            return false;
        }
        found = each->kernel;
    }
    if (!found)
        return false;
    struct lookup typed = debuginfo_find(resolver->debuginfo, module, NAMES_OF_VARIABLES, request->name);
    *variable = (struct cvariable){found->name, typed.type, .location = locate(resolver, index, found)};
    variable->location.is_per_cpu |= typed.is_per_cpu;
    return true;
}

bool globals_find(struct probe_resolver *resolver, const struct global_request *request,
                  struct cvariable *variable, struct probe_miss *miss)
{
    struct dwarf_file *file = debuginfo_dwarf(resolver->debuginfo, request->module, DWARF_NEEDED);
    const struct site *site = request->site;
    const struct global_query query = {request->name, request->file,
                                       site ? site_frame(resolver, site)->unit : NULL, request->is_implied};
    size_t count = file ? code_find_global(file, &query, variable) : 0;
    if (count > 1)
        *miss = (struct probe_miss){
            D_NO_VARIABLE,
            .message = arena_printf(resolver->arena, "%zu files have a variable '%s'", count, request->name),
            .fix = arena_printf(resolver->arena, "name one: @var(\"%s@FILE\")", request->name)};
    if (count)
        return count == 1;
    if (!request->file && !module_is_program(request->module))
        return find_by_symbol(resolver, request, variable, miss);
    if (!file)
        need_dwarf(resolver, request, miss, "nothing else tells which file it is in");
    return false;
}
