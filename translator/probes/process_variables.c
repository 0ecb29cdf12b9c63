// SPDX-License-Identifier: GPL-2.0-only
/* The variables of a program's function, from DWARF, and the arguments of a mark, from its note. */
#include "probes/process.h"

#include "debuginfo/convention.h"
#include "debuginfo/files.h"
#include "target/elf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct operand_reader {
    struct arena *arena;
    const char *next;
    const char *symbol_file; /* may be NULL */
    bool is_arm64, has_failed;
};

static bool skip(struct operand_reader *reader, const char *text)
{
    const bool is_there = strncmp(reader->next, text, strlen(text)) == 0;
    reader->next += is_there ? strlen(text) : 0;
    return is_there;
}

static int64_t take_number(struct operand_reader *reader)
{
    char *end;
    const int64_t number = strtoll(reader->next, &end, 0);
    reader->next = end;
    return number;
}

static const struct formula *take_register(struct operand_reader *reader)
{
    skip(reader, "%");
    const size_t length = strspn(reader->next, "abcdefghijklmnopqrstuvwxyz0123456789");
    const int number = register_named(reader->next, length, reader->is_arm64);
    reader->next += length;
    reader->has_failed |= number < 0;
    return formula_register(reader->arena, (unsigned)number);
}

/* It fails where static variables of several source files have the name. */
static const struct formula *take_symbol(struct operand_reader *reader)
{
    const size_t length = strcspn(reader->next, "+-( ");
    const char *name = arena_strndup(reader->arena, reader->next, length);
    AUTO_ARENA struct arena scratch = {0};
    kernel_symbol_vec symbols = {0};
    struct formula address = {.kind = FORMULA_PROGRAM_ADDRESS};
    unsigned count = 0;
    reader->next += length;
    if (reader->symbol_file)
        error_free(elf_read_symbols(&scratch, reader->symbol_file, &symbols));
    VEC_EACH(symbol, &symbols) {
        if (symbol->type != 'U' && strcmp(symbol->name, name) == 0) {
            address.number = (int64_t)symbol->address;
            count++;
        }
    }
    reader->has_failed |= count != 1;
    return formula_new(reader->arena, address);
}

/* "8", "total", "8+table" or "table+8". */
static const struct formula *take_displacement(struct operand_reader *reader)
{
    const int64_t before = take_number(reader);
    skip(reader, "+");
    if (!isalpha((unsigned char)*reader->next) && *reader->next != '_')
        return formula_constant(reader->arena, before);
    const struct formula *symbol = take_symbol(reader);
    return formula_offset(reader->arena, symbol,
                          before + (strchr("+-", *reader->next) ? take_number(reader) : 0));
}

/* "%eax", "$5", "-8(%rbp,%rdx,4)", "total(%rip)" or "table(,%rdx,4)". */
static struct location x86_64_operand(struct operand_reader *reader)
{
    struct arena *arena = reader->arena;
    if (*reader->next == '%')
        return location_whole(arena, PIECE_VALUE, take_register(reader));
    if (skip(reader, "$"))
        return location_whole(arena, PIECE_VALUE, take_displacement(reader));
    const struct formula *address = take_displacement(reader);
    if (address->kind != FORMULA_CONSTANT && skip(reader, "(%rip)"))
        return location_whole(arena, PIECE_MEMORY, address);
    reader->has_failed |= !skip(reader, "(");
    if (*reader->next != ',')
        address = formula_operation(arena, take_register(reader), "+", address);
    if (skip(reader, ",")) {
        const struct formula *index = take_register(reader);
        const struct formula *scale = formula_constant(arena, skip(reader, ",") ? take_number(reader) : 1);
        address = formula_operation(arena, address, "+", formula_operation(arena, index, "*", scale));
    }
    reader->has_failed |= !skip(reader, ")");
    return location_whole(arena, PIECE_MEMORY, address);
}

/* "x1", "5", "[sp, 16]" or "[x0, x1]". */
static struct location arm64_operand(struct operand_reader *reader)
{
    struct arena *arena = reader->arena;
    if (!skip(reader, "["))
        return location_whole(arena, PIECE_VALUE,
                              isalpha((unsigned char)*reader->next)
                                  ? take_register(reader)
                                  : formula_constant(arena, take_number(reader)));
    const struct formula *address = take_register(reader);
    if (skip(reader, ", "))
        address = *reader->next == 'x'
                      ? formula_operation(arena, address, "+", take_register(reader))
                      : formula_offset(arena, address, (skip(reader, "#"), take_number(reader)));
    reader->has_failed |= !skip(reader, "]");
    return location_whole(arena, PIECE_MEMORY, address);
}

/* Each is SIZE@OPERAND, with a negative size for a signed number. */
static void read_mark(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame)
{
    struct arena *arena = resolver->arena;
    const struct process_file *file = site->process.file;
    const char *symbol_file =
        debug_file_installed(arena, resolver->target, file->file.path) ?: file->file.source;
    frame->has_locals = true;
    for (const char *text = site->process.arguments, *at; (at = strchr(text, '@'));) {
        const int64_t size = strtoll(text, NULL, 10);
        struct operand_reader reader = {arena, at + 1, symbol_file,
                                        .is_arm64 = strcmp(resolver->target->arch, "arm64") == 0};
        struct ctype *type = ARENA_NEW(arena, struct ctype);
        *type = (struct ctype){CTYPE_INTEGER, size < 0 ? "long" : "unsigned long", (uint64_t)llabs(size),
                               .is_signed = size < 0};
        struct cvariable argument = {arena_printf(arena, "arg%zu", frame->variables.count + 1), type,
                                     reader.is_arm64 ? arm64_operand(&reader) : x86_64_operand(&reader),
                                     true};
        if (reader.has_failed || (*reader.next && *reader.next != ' ') || at[-1] == 'f')
            argument.location = (struct location){.lack = "is given in a way that a probe cannot evaluate"};
        VEC_PUSH_IN(arena, &frame->variables, argument);
        /* An operand may have a space in it, and the next size has none. */
        const char *next = strchr(at + 1, '@');
        text = next ? memrchr(at, ' ', (size_t)(next - at)) ?: next + 1 : "";
    }
}

/* Where DWARF is at hand, the variables around a mark are its locals. */
static void add_locals_of_mark(struct probe_resolver *resolver, const struct site *site,
                               struct site_frame *frame)
{
    struct site_code code = {debuginfo_dwarf(resolver->debuginfo, site->module, DWARF_IF_INSTALLED),
                             .address = site->process.place.address};
    struct site_frame around;
    if (!code.file || !code_instance_around(code.file, code.address, &code.instance))
        return;
    code.host = code.instance.name;
    code.offset = (uint32_t)(code.address - code.instance.address);
    if (!site_frame_from_code(resolver, site, &around, &code, false))
        return;
    frame->unit = around.unit;
    VEC_EACH(variable, &around.variables) {
        variable->is_parameter = false;
        VEC_PUSH_IN(resolver->arena, &frame->variables, *variable);
    }
}

static bool is_rust(const char *symbol)
{
    return strncmp(symbol, "_R", 2) == 0 || (strncmp(symbol, "_Z", 2) == 0 && strstr(symbol, "17h"));
}

/* Rust returns a number or a pointer as C does. */
static void find_rust_result(struct probe_resolver *resolver, const struct site_code *code,
                             struct cvariable *result)
{
    if (!ctype_is_record(result->type) && ctype_size(result->type) <= sizeof(uint64_t) &&
        code_scope_at(code->file, &code->instance, code->address, true, true).returns_as_declared)
        result->location =
            convention_result(resolver->arena, convention_of(resolver->target->arch), result->type);
}

/* C++ passes some classes by reference, and Go and Rust have conventions of their own. */
static bool is_called_as_in_c(const struct site *site, const struct ctype *function)
{
    const char *symbol = site->process.symbol;
    /* A larger result goes through memory in both languages. */
    bool has_record =
        ctype_is_record(function->target) && ctype_size(function->target) <= 2 * sizeof(uint64_t);
    VEC_EACH(parameter, ctype_members(function))
        has_record |= ctype_is_record(parameter->type);
    const bool is_mangled = strncmp(symbol, "_Z", 2) == 0;
    return !site->process.file->image.is_go && !strchr(symbol, '.') && !is_rust(symbol) &&
           !(is_mangled && has_record);
}

void process_read_frame(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame)
{
    if (site->process.arguments) {
        read_mark(resolver, site, frame);
        add_locals_of_mark(resolver, site, frame);
        return;
    }
    if (site->process.is_stub) {
        frame->miss = (struct probe_miss){
            D_NO_VARIABLE, .message = "a .plt probe has no variables; use long_arg(1) and returnval()"};
        return;
    }
    struct site_code code = {debuginfo_dwarf(resolver->debuginfo, site->module, DWARF_NEEDED),
                             .address = site->process.place.address - site->process.skipped, .is_entry = true,
                             .host = site->function};
    if (site->process.code)
        code = *site->process.code;
    else if (code.file && !code_instance_at(code.file, code.address, &code.instance))
        code.file = NULL;
    const struct ctype *function =
        code.file ? code_scope_at(code.file, &code.instance, code.address, code.is_entry, false).function
                  : NULL;
    if (function) {
        site_frame_from_code(resolver, site, frame, &code,
                             !site->process.code && is_called_as_in_c(site, function));
        if (site->place == PLACE_RETURN && frame->result.type && is_rust(site->process.symbol))
            find_rust_result(resolver, &code, &frame->result);
        return;
    }
    frame->miss = (struct probe_miss){
        D_NEEDS_DWARF,
        .message = arena_printf(resolver->arena,
                                "the variables of %s need DWARF; long_arg(1) and returnval() do not",
                                site->function),
        .fix = debuginfo_dwarf_advice(resolver->debuginfo, site->module),
    };
}
