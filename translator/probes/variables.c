// SPDX-License-Identifier: GPL-2.0-only
#include "probes/variables.h"

#include "debuginfo/convention.h"
#include "probes/family.h"
#include "probes/process.h"
#include "probes/symbols.h"

#include <string.h>

static void lack_frame(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame,
                       const char *reason)
{
    frame->miss = (struct probe_miss){
        D_NEEDS_DWARF,
        .message = arena_printf(resolver->arena, "the variables of %s need DWARF: %s",
                                site->function ? site->function : site->tracepoint.name, reason),
        .fix = debuginfo_dwarf_advice(resolver->debuginfo, site->module),
    };
}

static const struct ctype *find_prototype(struct probe_resolver *resolver, const struct site *site,
                                          struct site_frame *frame, const char *function)
{
    struct lookup found = debuginfo_find(resolver->debuginfo, site->module, NAMES_OF_FUNCTIONS, function);
    if (found.type && found.type->kind == CTYPE_FUNCTION)
        return found.type;
    lack_frame(resolver, site, frame,
               found.is_ambiguous                                       ? "BTF describes it in several ways"
               : debuginfo_describes(resolver->debuginfo, site->module) ? "BTF does not describe it"
               : site->module                                           ? "its module has no BTF"
                                                                        : "the kernel has no BTF");
    return NULL;
}

static void set_result(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame,
                       const struct ctype *function, bool is_conventional)
{
    const struct ctype *type = function->target;
    if (site->place != PLACE_RETURN || ctype_plain(type)->kind == CTYPE_VOID)
        return;
    frame->result = (struct cvariable){
        "return", type, .location.lack = "may have been dropped from this copy of the function"};
    if (is_conventional)
        frame->result.location =
            convention_result(resolver->arena, convention_of(resolver->target->arch), type);
}

/* gcc renames a function whose arguments it changes, and clang does not. */
static bool may_be_rewritten(struct probe_resolver *resolver, const struct site *site)
{
    if (!target_config(resolver->target, "CONFIG_CC_IS_CLANG"))
        return false;
    const struct symbol_index *index = symbols_open(resolver, NULL);
    const struct symbol *symbol = index ? symbols_ranked(index, site->module, site->function, 0, 1) : NULL;
    if (!symbol && site->module && (index = symbols_open(resolver, site->module)))
        symbol = symbols_ranked(index, site->module, site->function, 0, 1);
    return !symbol || symbol->kernel->type == 't';
}

static bool is_in_registers(const struct location *location, uint32_t registers)
{
    VEC_EACH(piece, &location->pieces)
        if (piece->formula->kind != FORMULA_REGISTER || !(registers >> piece->formula->number & 1))
            return false;
    return true;
}

/* clang lets a caller leave unset an argument that its function never reads. */
static void drop_unread(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame)
{
    const struct code_reader *reader = &resolver->code_reader;
    uint32_t read = 0;
    const char *lack =
        reader->find_read(reader->context, site->module, site->function, &read)
            ? "needs DWARF: the function is not seen to read it, so clang may not have passed it"
            : "needs DWARF, or the kernel's vmlinux: clang passes only the arguments that the code reads";
    VEC_EACH(variable, &frame->variables)
        if (!is_in_registers(&variable->location, read))
            variable->location = (struct location){.lack = lack};
}

static void read_from_prototype(struct probe_resolver *resolver, const struct site *site,
                                struct site_frame *frame)
{
    if (strchr(site->function, '.')) {
        lack_frame(resolver, site, frame, "the compiler made this copy, and may have changed its arguments");
        return;
    }
    if (site->text.namesakes > 1) {
        lack_frame(resolver, site, frame, "BTF cannot tell apart the functions of this name");
        return;
    }
    if (may_be_rewritten(resolver, site)) {
        lack_frame(resolver, site, frame, "it is local, so clang may have changed its arguments");
        return;
    }
    const struct ctype *prototype = find_prototype(resolver, site, frame, site->function);
    if (!prototype)
        return;
    convention_parameters(resolver->arena, convention_of(resolver->target->arch), prototype,
                          &frame->variables);
    if (target_config(resolver->target, "CONFIG_CC_IS_CLANG"))
        drop_unread(resolver, site, frame);
    set_result(resolver, site, frame, prototype, true);
}

/* Of a site at a symbol. */
static bool find_code(struct probe_resolver *resolver, const struct site *site, enum dwarf_need need,
                      struct site_code *code)
{
    struct dwarf_file *file = debuginfo_dwarf(resolver->debuginfo, site->module, need);
    const char *name = arena_strndup(resolver->arena, site->function, strcspn(site->function, "."));
    AUTO_VEC instance_vec instances = {0};
    if (file)
        code_find_instances(file, name, &instances);
    VEC_EACH(instance, &instances) {
        struct code_position at;
        if (instance->is_inlined || !code_position_of(file, instance->address, name, &at) ||
            strcmp(at.symbol, site->function) != 0 || at.rank != site->text.rank ||
            at.namesakes != site->text.namesakes)
            continue;
        *code = (struct site_code){file, *instance, instance->address, true, .host = site->function};
        return true;
    }
    return false;
}

/* A module that was built apart from its kernel has no BTF, but often has DWARF. */
static const struct ctype *declared_type(struct probe_resolver *resolver, const struct site *site)
{
    const struct ctype *type = debuginfo_btf_function(resolver->debuginfo, site->module, site->function);
    struct site_code code;
    if (type || !site->module || !find_code(resolver, site, DWARF_IF_INSTALLED, &code))
        return type;
    return code_scope_at(code.file, &code.instance, code.address, true, true).function;
}

bool site_has_arguments_in_registers(struct probe_resolver *resolver, const struct site *site)
{
    if (strchr(site->function, '.') || site->text.namesakes > 1 || may_be_rewritten(resolver, site))
        return false;
    const struct ctype *type = declared_type(resolver, site);
    return type &&
           convention_uses_only_registers(resolver->arena, convention_of(resolver->target->arch), type);
}

/* Only the arguments change in a copy that was made for constant ones. */
static bool keeps_result(const char *symbol)
{
    return strstr(symbol, ".constprop.") && !strstr(symbol, ".isra.") && !strstr(symbol, ".part.");
}

bool site_frame_from_code(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame,
                          const struct site_code *code, bool is_conventional)
{
    struct code_scope scope =
        code_scope_at(code->file, &code->instance, code->address, code->is_entry, is_conventional);
    if (!scope.function)
        return false;

    *frame = (struct site_frame){.has_locals = true, .unit = scope.unit};
    VEC_EACH(variable, &scope.variables) {
        if (!variable->location.pieces.count)
            variable->location.lack = arena_printf(resolver->arena, "%s at %s+%#x", variable->location.lack,
                                                   code->host, code->offset);
        if (!variable->is_parameter && site->place == PLACE_RETURN)
            variable->location =
                (struct location){.lack = "is a local, which is gone when the function returns"};
        VEC_PUSH_IN(resolver->arena, &frame->variables, *variable);
    }
    set_result(resolver, site, frame, scope.function, scope.returns_as_declared || keeps_result(code->host));
    return true;
}

static bool read_from_dwarf(struct probe_resolver *resolver, const struct site *site,
                            struct site_frame *frame, enum dwarf_need need)
{
    struct site_code code;
    if (site->text.code)
        code = *site->text.code;
    else if (!find_code(resolver, site, need, &code))
        return false;
    bool is_called = !code.instance.is_inlined && code.address == code.instance.address;
    return site_frame_from_code(resolver, site, frame, &code, is_called && !strchr(code.host, '.'));
}

static void read_function(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame)
{
    if (read_from_dwarf(resolver, site, frame, DWARF_IF_INSTALLED))
        return;
    if (site->text.code) {
        lack_frame(resolver, site, frame, "its description cannot be read");
        return;
    }
    read_from_prototype(resolver, site, frame);
    if (frame->miss.message)
        read_from_dwarf(resolver, site, frame, DWARF_NEEDED);
}

/* The function that calls a tracepoint's probes takes their private data, and then its arguments. */
static void read_tracepoint(struct probe_resolver *resolver, struct site *site, struct site_frame *frame)
{
    struct arena *arena = resolver->arena;
    const struct ctype *prototype = find_prototype(
        resolver, site, frame, arena_printf(arena, TRACEPOINT_CALLER "%s", site->tracepoint.name));
    bool is_word_each = true;
    for (size_t i = 1; prototype && i < ctype_members(prototype)->count; i++) {
        const struct cmember *argument = &ctype_members(prototype)->items[i];
        struct cvariable variable = {argument->name ? argument->name : arena_printf(arena, "arg%zu", i),
                                     argument->type, .is_parameter = true};
        uint64_t size = ctype_size(argument->type);
        is_word_each &= size && size <= sizeof(uint64_t) && i <= PT_MAX_TRACEPOINT_ARGUMENTS;
        site->tracepoint.argument_count += is_word_each;
        if (is_word_each)
            variable.location = location_whole(
                arena, PIECE_VALUE,
                formula_new(arena, (struct formula){FORMULA_ARGUMENT, .number = (int64_t)i - 1}));
        else
            variable.location.lack = "is not among the arguments that the tracepoint passes in single words";
        VEC_PUSH_IN(arena, &frame->variables, variable);
    }
    frame->has_locals = true;
}

const struct site_frame *site_frame(struct probe_resolver *resolver, const struct site *site)
{
    if (site->frame)
        return site->frame;
    struct site *cache = (struct site *)site; /* which lives in the arena */
    struct site_frame *frame = ARENA_NEW(resolver->arena, struct site_frame);
    if (site->family == PT_FAMILY_TRACEPOINT)
        read_tracepoint(resolver, cache, frame);
    else if (site->family == PT_FAMILY_FUNCTION)
        read_function(resolver, site, frame);
    else if (site->family == PT_FAMILY_PROCESS)
        process_read_frame(resolver, site, frame);
    else
        frame->has_locals = true;
    return cache->frame = frame;
}

struct site_frame site_call_frame(struct probe_resolver *resolver, const struct site *site)
{
    struct site at_return = *site;
    struct site_frame frame = {0};
    at_return.place = PLACE_RETURN;
    if (site->family == PT_FAMILY_PROCESS) {
        if (debuginfo_dwarf(resolver->debuginfo, site->module, DWARF_IF_INSTALLED))
            process_read_frame(resolver, &at_return, &frame);
        return frame;
    }
    read_from_prototype(resolver, &at_return, &frame);
    if (frame.miss.message)
        read_from_dwarf(resolver, &at_return, &frame, DWARF_IF_INSTALLED);
    return frame;
}

static void list_variable(struct arena *arena, struct strbuf *out, const struct cvariable *variable)
{
    if (variable->type && variable->location.pieces.count)
        strbuf_printf(out, " $%s:%s", variable->name, ctype_spelling(arena, variable->type));
}

const char *site_list_variables(struct probe_resolver *resolver, const struct site *site)
{
    if (site->family == PT_FAMILY_PROCFS)
        return " $value:string";
    const struct site_frame *frame = site_frame(resolver, site);
    AUTO_STRBUF struct strbuf text = {0};
    list_variable(resolver->arena, &text, &frame->result);
    VEC_EACH(variable, &frame->variables)
        list_variable(resolver->arena, &text, variable);
    return arena_strdup(resolver->arena, strbuf_text(&text));
}

bool module_find(struct probe_resolver *resolver, const char *written, const char **module)
{
    struct program_file program;
    if (strchr(written, '/') && !strstr(written, ".ko") &&
        target_find_program(resolver->target, written, &program)) {
        *module = program.path;
        return true;
    }
    *module = *written && strcmp(written, "kernel") != 0 ? module_name(resolver->arena, written) : NULL;
    return !*module || target_module_presence(resolver->target, *module) != MODULE_UNKNOWN;
}
