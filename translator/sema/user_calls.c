// SPDX-License-Identifier: GPL-2.0-only
/* Adds what the runtime needs to follow calls in programs to their ends. */
#include "probes/process.h"
#include "probes/process_returns.h"
#include "sema/passes.h"

struct followed_file {
    const struct process_file *file;
    VEC(struct function_exits *) functions;
};

/* The kernel prepares a process at its first hit, which had better not be in a measured call. */
static void attach_helpers(struct sema *sema, struct table *attachments, const struct attachment *user)
{
    site_vec skipping = {0}, starts = {0};
    process_skipping_sites(&sema->resolver, user->site, &skipping);
    process_starts(&sema->resolver, user->site, &starts);
    VEC_EACH(start, &starts)
        sites_attachment(sema, attachments, *start, user->span);
    VEC_EACH(each, &skipping)
        sites_attachment(sema, attachments, *each, user->span)->skipping = (*each)->process.place.skipping;
}

static void want_exits(struct sema *sema, struct table *files, struct attachment *attachment)
{
    const struct process_site *site = &attachment->site->process;
    const char *path = attachment->site->module;
    struct followed_file *followed = table_get(files, path) ?: ARENA_NEW(sema->arena, struct followed_file);
    followed->file = site->file;
    table_set(sema->arena, files, path, followed);
    attachment->exits =
        (struct function_exits){site->symbol, site->place.address - site->skipped, .size = site->size};
    VEC_PUSH_IN(sema->arena, &followed->functions, &attachment->exits);
}

void user_calls_attach(struct sema *sema, struct table *attachments)
{
    struct program *program = sema->program;
    struct table scopes = {0}, files = {0};
    for (size_t i = 0; i < program->attachments.count; i++) {
        struct attachment *user = program->attachments.items[i];
        const struct site *site = user->site;
        program->probes_programs |= site->family == PT_FAMILY_PROCESS;
        if (site->family != PT_FAMILY_PROCESS || !(sites_wants_return(user) || site->process.place.loops))
            continue;
        want_exits(sema, &files, user);
        const char *scope = arena_printf(sema->arena, "%s %s %u", site->module,
                                         site->process.place.program ?: "", site->process.place.pid);
        if (!table_get(&scopes, scope))
            attach_helpers(sema, attachments, user);
        table_set(sema->arena, &scopes, scope, program);
    }
    TABLE_EACH(entry, &files) {
        const struct followed_file *followed = entry->value;
        sema->resolver.code_reader.find_exits(sema->arena, &followed->file->image, followed->functions.items,
                                              followed->functions.count);
    }
}
