// SPDX-License-Identifier: GPL-2.0-only
/* A script that only measures functions, as data for the one module that every such script can use. */
#include "abi/handed_sites.h"
#include "codegen/emitter.h"

#include <string.h>

static pt_u32 add_string(struct strbuf *strings, const char *text)
{
    if (!text)
        return PT_NO_STRING;
    const size_t start = strings->length;
    strbuf_append(strings, text, strlen(text) + 1);
    return (pt_u32)start;
}

static void write_table(const struct program *program, struct strbuf *out)
{
    AUTO_STRBUF struct strbuf rows = {0}, strings = {0};
    VEC_EACH(each, &program->attachments) {
        const struct site *site = (*each)->site;
        struct pt_handed_site row = {.text = function_site_of(*each), .is_optional = (*each)->optional};
        row.symbol = add_string(&strings, TAKE(row.text.symbol));
        row.function = add_string(&strings, site->function);
        row.module = add_string(&strings, site->module);
        strbuf_append(&rows, &row, sizeof(row));
    }
    const struct pt_handed_sites header = {
        .site_size = sizeof(struct pt_handed_site),
        .site_count = (pt_u32)program->attachments.count,
        .strings_size = (pt_u32)strings.length,
        .only_target = program->only_target,
        .limits = program->limits,
    };
    strbuf_append(out, &header, sizeof(header));
    strbuf_append(out, strbuf_text(&rows), rows.length);
    strbuf_append(out, strbuf_text(&strings), strings.length);
}

void codegen_handed_sites(const struct program *program, const struct target *target, struct strbuf *out)
{
    struct emitter e = {.program = program, .manifest = manifest_for(target)};
    write_table(program, out);
    complete_manifest(&e);
    manifest_encode(&e.manifest, out);
    arena_free(&e.arena);
}

void codegen_stat_module(const struct target *target, struct strbuf *out)
{
    struct manifest manifest = manifest_for(target);
    manifest.takes_sites = true;
    strbuf_puts(out,
                "#include \"abi/script.h\"\n\nstruct pt_script pt_script = {.flags = PT_TAKES_SITES};\n");
    write_manifest(&manifest, out);
}
