// SPDX-License-Identifier: GPL-2.0-only
#include "cli/examples.h"

#include "base/file.h"
#include "base/spelling.h"
#include "cli/layout.h"

#include <stdio.h>
#include <string.h>

struct example {
    const char *name, *path;
};

typedef VEC(struct example) example_vec;

static const char *without_ending(struct arena *arena, const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && strcmp(dot, ".stp") == 0 ? arena_strndup(arena, file, (size_t)(dot - file)) : file;
}

static struct error *read_examples(struct arena *arena, example_vec *examples)
{
    const char *folder = arena_printf(arena, "%s/examples", layout_find(arena).data);
    string_vec files = {0};
    TRY(folder_list(arena, folder, &files));
    VEC_EACH(file, &files) {
        const char *name = without_ending(arena, *file);
        if (name != *file)
            VEC_PUSH_IN(arena, examples, (struct example){name, arena_printf(arena, "%s/%s", folder, *file)});
    }
    return NULL;
}

struct error *examples_list(struct arena *arena)
{
    example_vec examples = {0};
    TRY(read_examples(arena, &examples));
    VEC_EACH(example, &examples) {
        const char *summary = strstr(file_read_value(arena, example->path) ?: "", "\n// ");
        summary = summary ? summary + strlen("\n// ") : "";
        printf("%-17s %.*s\n", example->name, (int)strcspn(summary, "\n"), summary);
    }
    return NULL;
}

struct error *examples_names(struct arena *arena, string_vec *names)
{
    example_vec examples = {0};
    TRY(read_examples(arena, &examples));
    VEC_EACH(example, &examples)
        VEC_PUSH_IN(arena, names, example->name);
    return NULL;
}

struct error *examples_find(struct arena *arena, const char *name, const char **path)
{
    example_vec examples = {0};
    TRY(read_examples(arena, &examples));
    struct speller speller = speller_start(without_ending(arena, name));
    VEC_EACH(example, &examples) {
        *path = example->path;
        if (strcmp(example->name, speller.word) == 0)
            return NULL;
        speller_consider(&speller, example->name);
    }
    struct error *error = error_new("there is no example '%s'", name);
    return speller.best ? error_hint(error, "did you mean '%s'?", speller.best)
                        : error_hint(error, "'pmtap --example' lists them");
}
