// SPDX-License-Identifier: GPL-2.0-only
/* The function, the file and the source line of an address in a program. */
#include "kernel/cpu.h"
#include "kernel/programs.h"

#include <linux/kernel.h>

/* These run in whichever task is at hand, which is not the one that a script took an address from. */
static bool has_own_task(const struct pt_context *c)
{
    const enum pt_family family = c->site->family;

    return family != PT_FAMILY_BEGIN && family != PT_FAMILY_END && family != PT_FAMILY_ERROR &&
           family != PT_FAMILY_TIMER && family != PT_FAMILY_PROCFS;
}

static void locate_user_address(const struct pt_context *c, u64 address, struct pt_user_place *place)
{
    if (!has_own_task(c) || !pt_user_place_find(address, place))
        pt_user_place_recall(address, place);
}

static void name_function(char *text, size_t size, enum pt_user_name form, u64 address,
                          const struct pt_user_place *place, const char *module, bool follows_call)
{
    const struct pt_function_row *row = pt_program_function_at(place->program, place->offset - follows_call)
                                            ?: pt_program_function_at(place->program, place->offset);
    size_t length = row ? scnprintf(text, size, "%s", place->program->texts + row->name)
                        : scnprintf(text, size, "0x%llx", address);

    if (row && form >= PT_NAME_BRIEF)
        length += scnprintf(text + length, size - length, "+0x%llx", place->offset - row->offset);
    if (row && form == PT_NAME_FULL)
        length += scnprintf(text + length, size - length, "/0x%x", row->size);
    if (form >= PT_NAME_SHORT && row)
        scnprintf(text + length, size - length, " [%s]", module);
    else if (form >= PT_NAME_SHORT && *module)
        scnprintf(text + length, size - length, " [%s+0x%llx]", module, place->offset);
}

/* The text is made in `out`, since a C++ name may be longer than any of the kernel's. */
void pt_user_name(struct pt_context *c, pt_u32 where, char *out, pt_s64 form, pt_s64 address,
                  pt_s64 follows_call)
{
    struct pt_worker *worker = pt_worker_of(c);
    struct pt_user_place place = {};
    const char *module = worker->symbol;

    locate_user_address(c, address, &place);
    if (place.program)
        module = place.program->path;
    else
        pt_mapping_name(&place.mapping, worker->symbol, sizeof(worker->symbol));
    *out = '\0';
    if (form == PT_NAME_MODULE)
        strscpy(out, module, c->string_size);
    else if (form == PT_NAME_SOURCE)
        pt_program_source(out, c->string_size, place.program, place.offset - !!follows_call);
    else
        name_function(out, c->string_size, form, address, &place, module, follows_call);
    if (pt_string_length(out) == c->string_size - 1)
        pt_string_note_cut(c, where);
}
