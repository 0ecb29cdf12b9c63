// SPDX-License-Identifier: GPL-2.0-only
/* A script that unwinds or names a program's addresses carries tables of every file that it may meet. */
#include "base/file.h"
#include "probes/process.h"
#include "probes/variables.h"
#include "sema/passes.h"

#include <string.h>

/* Every module of the kernel has its names already. */
static void describe_named(struct sema *sema, const char *written, unsigned parts)
{
    const char *module;
    if (process_describe(&sema->resolver, written, parts) || has_suffix(written, ".ko") ||
        module_find(&sema->resolver, written, &module))
        return;
    notice("warning: -d %s: there is no such program or library%s, so its addresses will have no names",
           written, sema->input->target->emulated ? " among the guest's files" : "");
}

static void describe_all(struct sema *sema, unsigned parts)
{
    struct probe_resolver *resolver = &sema->resolver;
    struct table seen = {0};
    for (size_t i = 0, count = resolver->programs.count; i < count; i++)
        process_describe(resolver, resolver->programs.items[i].path, parts);
    VEC_EACH(step, &sema->program->steps) {
        const struct site *site = step->site;
        if (site->family != PT_FAMILY_PROCESS)
            continue;
        const char *const paths[] = {site->process.place.program, site->module};
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            if (paths[i] && !table_get(&seen, paths[i])) {
                table_set(sema->arena, &seen, paths[i], sema);
                process_describe(resolver, paths[i], parts);
            }
        }
    }
    if (resolver->command)
        process_describe(resolver, resolver->command, parts);
    VEC_EACH(written, &sema->input->described)
        describe_named(sema, *written, parts);
    /* Most programs enter the kernel from here. */
    process_describe(resolver, "libc.so.6", parts);
    process_describe(resolver, VDSO_PATH, parts);
}

static void describe_kernel(struct sema *sema)
{
    struct debuginfo *info = sema->input->debuginfo;
    struct dwarf_file *dwarf = debuginfo_dwarf(info, NULL, DWARF_NEEDED);
    if (dwarf) {
        program_tables_add_kernel_lines(sema->arena, dwarf, &sema->program->kernel_lines);
        return;
    }
    diag_warning(sema->diags, (struct span){0}, W_UNREADABLE,
                 "the kernel's source lines need its DWARF, so addresses are shown in their place");
    diag_fix(sema->diags, "%s", debuginfo_dwarf_advice(info, NULL));
}

void programs_describe(struct sema *sema)
{
    if (sema->program->effects & EFFECT_READS_KERNEL_LINES)
        describe_kernel(sema);
    if (sema->program->probes_programs && (sema->input->names_callers || sema->input->describes_calls))
        sema->program->effects |= EFFECT_READS_PROGRAMS | EFFECT_UNWINDS_PROGRAMS;
    const unsigned effects = sema->program->effects;
    if (effects & EFFECT_READS_PROGRAMS)
        describe_all(sema, (effects & EFFECT_UNWINDS_PROGRAMS ? PROGRAM_FRAMES : 0) |
                               (effects & EFFECT_READS_LINES ? PROGRAM_LINES : 0));
    sema->program->programs = sema->resolver.programs;
}
