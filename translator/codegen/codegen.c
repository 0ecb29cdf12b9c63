// SPDX-License-Identifier: GPL-2.0-only
/* The parts of the file in their order, and pt_script, which ties them together. */
#include "abi/regex.h"
#include "codegen/emitter.h"

/* A union of the frames of functions, or of the other routines: its size is that of the largest. */
static size_t write_frame_union(const struct emitter *e, struct strbuf *out, const char *name,
                                bool of_functions)
{
    size_t count = 0;
    strbuf_printf(out, "union %s {\n    pt_u64 none;\n", name);
    VEC_EACH(routine, &e->framed) {
        if (((*routine)->function != NULL) == of_functions) {
            strbuf_printf(out, "    struct frame_%zu frame_%zu;\n", (*routine)->index, (*routine)->index);
            count++;
        }
    }
    strbuf_puts(out, "};\n");
    return count;
}

static unsigned script_flags(const struct program *program)
{
    const unsigned effects = program->effects;
    return (effects & EFFECT_MEASURES_BY_KEY ? PT_MEASURES_BY_KEY : 0) |
           (effects & EFFECT_REGISTERS ? PT_READS_REGISTERS : 0) |
           (program->effects & EFFECT_OPENS_GRAPH ? PT_HAS_GRAPH : 0) |
           (effects & EFFECT_READS_PROGRAMS ? PT_READS_PROGRAMS : 0) |
           (effects & EFFECT_INTERVALS ? PT_PRINTS_INTERVALS : 0) |
           ((effects & EFFECT_TARGET_SET) || program->probes_programs ? PT_USES_TARGET_SET : 0) |
           (effects & EFFECT_ANALYSIS_RECORDS ? PT_ANSWERS_QUERIES : 0) |
           (program->only_target ? PT_USES_TARGET_SET | PT_MEASURES_ONLY_TARGET : 0) |
           (program->suppresses_errors ? PT_SUPPRESSES_ERRORS : 0);
}

static void write_symbols(struct emitter *e, struct strbuf *out)
{
    strbuf_puts(out, "static const struct pt_symbol symbols[] = {\n");
    VEC_EACH(symbol, &e->program->module_symbols)
        strbuf_printf(out, "    {%s, %s},\n", string_text(e, symbol->module), string_text(e, symbol->name));
    strbuf_puts(out, "    {0, 0},\n};\n");
}

static bool needs_extras(const struct program *program)
{
    VEC_EACH(attachment, &program->attachments)
        if (!pt_is_base_family((*attachment)->site->family))
            return true;
    return program->programs.count || (program->effects & EFFECT_READS_PROGRAMS);
}

static void write_script(struct emitter *e, struct strbuf *out)
{
    const struct program *program = e->program;
    const struct pt_limits *limits = &program->limits;
    write_frame_union(e, out, "handler_frames", false);
    size_t framed_functions = write_frame_union(e, out, "function_frames", true);
    unsigned depth = e->has_call_loop ? limits->max_nesting : framed_functions != 0;
    size_t scratch = 0;
    if (e->regex_count || (program->effects & EFFECT_READS_MATCH))
        scratch =
            (PT_REGEX_SCRATCH_SIZE(limits->string_size, e->most_regex_steps, e->most_regex_groups) + 7) &
            ~(size_t)7;

    strbuf_printf(out, "\nstruct pt_script pt_script = {\n    .initialise = initialise,\n");
    strbuf_printf(out, "    .sites = %s, .site_count = %zu,\n", program->attachments.count ? "sites" : "0",
                  program->attachments.count);
    strbuf_printf(out, "    .globals = %s, .global_count = %zu,\n", program->globals.count ? "globals" : "0",
                  program->globals.count);
    strbuf_printf(out, "    .symbols = symbols, .symbol_count = %zu,\n", program->module_symbols.count);
    if (program->kernel_lines.lines.count)
        strbuf_puts(out, "    .kernel_lines = &kernel_lines,\n");
    if (needs_extras(program))
        strbuf_puts(out, "    .extras = &pt_extras,\n");
    if (program->programs.count)
        strbuf_printf(out, "    .programs = programs, .program_count = %zu,\n", program->programs.count);
    strbuf_printf(out, "    .condition_count = %zu, .scratch_size = %zu, .flags = %u,\n",
                  program->conditions.count, scratch, script_flags(program));
    strbuf_printf(out, "    .shard_size = sizeof(struct shard), .most_printed = %zu,\n", e->most_printed);
    strbuf_printf(out,
                  "    .frames_size = PT_FRAMES_SIZE(sizeof(union handler_frames) + %u * sizeof(union "
                  "function_frames)),\n",
                  depth);
    strbuf_printf(
        out,
        "    .limits = {.max_action = %lluULL, .max_action_interruptible = %lluULL, .max_nesting = %u,\n"
        "               .max_memory = %lluULL, .max_errors = %lluULL, .max_skipped = %lluULL,\n"
        "               .overload_ns = %lluULL, .overload_interval_ns = %lluULL,\n"
        "               .string_size = %u, .max_active = %u, .profile_keys = %u, .profile_paths = %u,\n"
        "               .graph_depth = %u},\n};\n",
        limits->max_action, limits->max_action_interruptible, limits->max_nesting, limits->max_memory,
        limits->max_errors, limits->max_skipped, limits->overload_ns, limits->overload_interval_ns,
        limits->string_size, limits->max_active, limits->profile_keys, limits->profile_paths,
        limits->graph_depth);
}

void codegen_program(const struct program *program, const struct target *target, bool keeps_name,
                     struct strbuf *out, struct strbuf *embedded)
{
    struct emitter e = {.program = program, .manifest = manifest_for(target)};
    e.manifest.keeps_name = keeps_name;
    e.sorts = ARENA_ARRAY(&e.arena, sort_vec, program->globals.count);
    e.knows_rows = ARENA_ARRAY(&e.arena, bool, program->globals.count);
    /* The routines come last in the file, but decide what the tables before them must hold. */
    write_routines(&e);

    strbuf_puts(out, "#include \"abi/script.h\"\n\n");
    write_globals(&e, out);
    strbuf_printf(out, "%s%s\n", strbuf_text(&e.declarations), strbuf_text(&e.routines));
    write_sites(&e, out);
    write_symbols(&e, out);
    write_programs(&e, out);
    write_script(&e, out);
    complete_manifest(&e);
    write_manifest(&e.manifest, out);
    write_embedded_file(&e, embedded);

    strbuf_free(&e.embedded);
    strbuf_free(&e.declarations);
    strbuf_free(&e.routines);
    arena_free(&e.arena);
}
