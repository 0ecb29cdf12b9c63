// SPDX-License-Identifier: GPL-2.0-only
#include "guests/models.h"

#include "base/process.h"

#include <fnmatch.h>
#include <string.h>

static const struct {
    const char *arch, *models, *properties;
} adjustments[] = {
    /* QEMU numbers it as Snow Ridge's cores, and the kernel would take it for one. */
    {"x86_64", "Icelake-Server*", ",model=106"},
    /* The architecture's own cipher for return addresses makes the guest several times slower. */
    {"arm64", "max", ",pauth-impdef=on"},
};

/* Each line after the heading starts with a name, up to an empty line. Older versions put "x86" before it. */
static struct error *list_models(struct arena *arena, const struct platform *platform, string_vec *names)
{
    AUTO_STRBUF struct strbuf help = {0};
    TRY(program_require(platform->qemu, platform->qemu_package));
    TRY(process_read(&(struct process_spec){.argv = ARGV(platform->qemu, "-cpu", "help")}, &help));
    char *rest = arena_strdup(arena, strbuf_text(&help));
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        line += strncmp(line, "x86 ", strlen("x86 ")) == 0 ? strlen("x86 ") : strspn(line, " ");
        VEC_PUSH_IN(arena, names, strsep(&line, " "));
    }
    return NULL;
}

static bool can_boot(const struct platform *platform, const char *name)
{
    return fnmatch(platform->unfit_models, name, FNM_EXTMATCH) != 0;
}

static struct error *check_model(struct arena *arena, const struct platform *platform, const char *name)
{
    string_vec names = {0};
    TRY(list_models(arena, platform, &names));
    AUTO_STRBUF struct strbuf choices = {0};
    bool is_known = false;
    VEC_EACH(model, &names) {
        is_known |= strcmp(*model, name) == 0;
        if (can_boot(platform, *model) && fnmatch("*-@(v[0-9]|IBRS|IBPB|noTSX)", *model, FNM_EXTMATCH) != 0)
            strbuf_printf(&choices, "%s%s", choices.length ? ", " : "", *model);
    }
    if (is_known && can_boot(platform, name))
        return NULL;
    struct error *error =
        is_known ? error_new("--vm-model: '%s' cannot run an emulated %s kernel", name, platform->arch)
                 : error_new("--vm-model: %s has no model '%s'", platform->qemu, name);
    return error_hint(error, "the models for an %s guest are %s", platform->arch, strbuf_text(&choices));
}

struct error *model_choose(struct arena *arena, const struct platform *platform, const char *name,
                           const char **cpu)
{
    if (name)
        TRY(check_model(arena, platform, name));
    else
        name = platform->default_model;
    *cpu = arena_printf(arena, "%s%s", name, platform->cpu_properties);
    for (size_t i = 0; i < COUNT_OF(adjustments); i++)
        if (strcmp(adjustments[i].arch, platform->arch) == 0 && fnmatch(adjustments[i].models, name, 0) == 0)
            *cpu = arena_printf(arena, "%s%s", *cpu, adjustments[i].properties);
    return NULL;
}
