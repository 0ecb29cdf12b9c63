// SPDX-License-Identifier: GPL-2.0-only
/* The variables that can be seen from a place in the code, and those of file scope. */
#include "debuginfo/dwarf_file.h"

#include <stdlib.h>
#include <string.h>

struct gatherer {
    struct dwarf_file *file;
    struct viewpoint view;
    cvariable_vec variables;
};

static struct cvariable *variable_named(const cvariable_vec *variables, const char *name)
{
    VEC_EACH(variable, variables)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

/* Those that are there already hide these. A copy of a scope leaves out what is static, or wholly gone. */
static void gather_own(struct gatherer *gatherer, Dwarf_Die *scope)
{
    EACH_CHILD(die, scope) {
        int tag = dwarf_tag(&die);
        const char *name =
            tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ? dwarf_diename(&die) : NULL;
        if (!name || dwarf_hasattr(&die, DW_AT_declaration) ||
            (die_flag(&die, DW_AT_artificial) && strcmp(name, "this") != 0) ||
            variable_named(&gatherer->variables, name))
            continue;
        struct viewpoint view = gatherer->view;
        view.wants_first_view &= tag == DW_TAG_formal_parameter;
        VEC_PUSH_IN(gatherer->file->arena, &gatherer->variables,
                    (struct cvariable){name, die_type(gatherer->file, &die),
                                       die_location(gatherer->file, &die, &view),
                                       tag == DW_TAG_formal_parameter});
    }
}

static void gather(struct gatherer *gatherer, Dwarf_Die *scope, unsigned depth)
{
    /* At its entry, a function has opened none of its blocks. */
    EACH_CHILD(block, scope)
        if (dwarf_tag(&block) == DW_TAG_lexical_block && depth < MOST_SCOPE_DEPTH &&
            !gatherer->view.wants_first_view && dwarf_haspc(&block, gatherer->view.address) == 1)
            gather(gatherer, &block, depth + 1);
    Dwarf_Die origin = die_origin(scope);
    gather_own(gatherer, scope);
    if (origin.addr != scope->addr)
        gather_own(gatherer, &origin);
}

static const char *unit_name(Dwarf_Die *die)
{
    Dwarf_Die unit;
    return die_source_path(die, dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_diename(&unit) : NULL);
}

/* A copy may list its parameters in any order. */
static void put_in_order(struct arena *arena, const cvariable_vec *found, struct code_scope *scope)
{
    VEC_EACH(parameter, ctype_members(scope->function)) {
        const struct cvariable *variable = parameter->name ? variable_named(found, parameter->name) : NULL;
        if (variable && variable->is_parameter)
            VEC_PUSH_IN(arena, &scope->variables, *variable);
    }
    VEC_EACH(variable, found)
        if (!variable->is_parameter)
            VEC_PUSH_IN(arena, &scope->variables, *variable);
}

/* The major version of the clang that compiled it, or 0 for another compiler. Before 1.65, rustc is as
 * clang 14. */
static long clang_version(Dwarf_Die *die)
{
    static const char label[] = "clang version ", rust_label[] = "rustc version 1.";
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    const char *producer = dwarf_diecu(die, &unit, NULL, NULL)
                               ? dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute))
                               : NULL;
    const char *version = producer ? strstr(producer, label) : NULL;
    const char *rust = producer ? strstr(producer, rust_label) : NULL;
    if (rust)
        return strtol(rust + strlen(rust_label), NULL, 10) < 65 ? 14 : 0;
    return version ? strtol(version + strlen(label), NULL, 10) : 0;
}

/* clang's callers may pass rubbish for an argument that is never read. Its DWARF then gives it no place. */
static bool is_passed(Dwarf_Die *function, const char *parameter)
{
    EACH_CHILD(die, function) {
        const char *name = dwarf_tag(&die) == DW_TAG_formal_parameter ? dwarf_diename(&die) : NULL;
        if (name && strcmp(name, parameter) == 0 && dwarf_hasattr(&die, DW_AT_location))
            return true;
    }
    return !clang_version(function);
}

/* DWARF often gives only where the function will put an argument, so the convention is the better guide. */
static void apply_convention(struct dwarf_file *file, Dwarf_Die *function, struct code_scope *scope)
{
    cvariable_vec passed = {0};
    convention_parameters(file->arena, file->convention, scope->function, &passed);
    VEC_EACH(parameter, &passed) {
        struct cvariable *variable = variable_named(&scope->variables, parameter->name);
        if (variable && parameter->location.pieces.count && is_passed(function, parameter->name))
            variable->location = parameter->location;
    }
}

struct code_scope code_scope_at(struct dwarf_file *file, const struct instance *instance, uint64_t address,
                                bool is_entry, bool is_conventional)
{
    Dwarf_Die die, host;
    uint64_t host_entry = 0;
    if (!die_at(file, instance->entry_offset, &die) || !die_at(file, instance->host_offset, &host) ||
        !die_entry_address(&host, &host_entry))
        return (struct code_scope){0};
    struct gatherer gatherer = {file, .view = {address, &host, address == host_entry, is_entry}};
    gather(&gatherer, &die, 0);

    struct code_scope scope = {.function = die_as_type(file, &die), .unit = unit_name(&die)};
    /*
     * clang rewrites a static function without renaming it. From version 15 it marks one that lost an
     * argument or its result, but not one that takes a value in place of a pointer.
     */
    const long clang = die_flag(&die, DW_AT_external) ? 0 : clang_version(&die);
    scope.returns_as_declared = is_conventional && (!clang || clang >= 15) &&
                                die_number(&die, DW_AT_calling_convention, DW_CC_normal) == DW_CC_normal;
    put_in_order(file->arena, &gatherer.variables, &scope);
    if (scope.returns_as_declared && !clang)
        apply_convention(file, &die, &scope);
    return scope;
}

enum fit {
    FIT_NONE,
    FIT_DECLARATION,
    FIT_OTHER_STATIC,
    FIT_EXTERNAL,
    FIT_OWN_UNIT,
};

static enum fit fit_of(Dwarf_Die *die, const struct global_query *query)
{
    if (dwarf_hasattr(die, DW_AT_declaration))
        return FIT_DECLARATION;
    if (query->file)
        return code_file_matches(query->file, unit_name(die)) ? FIT_OWN_UNIT
               : die_flag(die, DW_AT_external)                ? FIT_EXTERNAL
                                                              : FIT_NONE;
    if (die_flag(die, DW_AT_external))
        return FIT_EXTERNAL;
    if (query->unit && strcmp(query->unit, unit_name(die)) == 0)
        return FIT_OWN_UNIT;
    return query->hides_other_statics ? FIT_NONE : FIT_OTHER_STATIC;
}

/* By symbol for what is external: a weak definition may have lost to another, and a declaration has no place.
 */
static struct location locate_global(struct dwarf_file *file, Dwarf_Die *die, const char *name)
{
    uint64_t address;
    if (!die_flag(die, DW_AT_external))
        return die_location(file, die, &(struct viewpoint){0});
    const struct formula *formula =
        address_of_symbol(file, name, &address) ? code_address_formula(file, address) : NULL;
    if (!formula)
        return die_location(file, die, &(struct viewpoint){0});
    struct location location = location_whole(file->arena, PIECE_MEMORY, formula);
    location.is_per_cpu = address_is_per_cpu(file, address);
    return location;
}

size_t code_find_global(struct dwarf_file *file, const struct global_query *query, struct cvariable *variable)
{
    enum fit best = FIT_NONE;
    Dwarf_Die die, chosen;
    size_t count = 0;
    for (const struct index_name *row = NULL;
         (row = index_next_name(&file->index, NAMES_OF_VARIABLES, query->name, row));) {
        enum fit fit = die_at(file, row->entry_offset, &die) ? fit_of(&die, query) : FIT_NONE;
        if (fit > best) {
            best = fit;
            chosen = die;
            count = 1;
        } else if (fit == best && (fit == FIT_OTHER_STATIC || fit == FIT_OWN_UNIT)) {
            count++;
        }
    }
    if (!count)
        return 0;
    *variable = (struct cvariable){dwarf_diename(&chosen), die_type(file, &chosen),
                                   .location = locate_global(file, &chosen, query->name)};
    /* A module declares what it takes from vmlinux. */
    return best == FIT_DECLARATION && !variable->location.pieces.count ? 0 : count;
}
