// SPDX-License-Identifier: GPL-2.0-only
#include "target/modinfo.h"

#include "base/module_image.h"

#include <string.h>

char *module_name_of(struct arena *arena, const char *path)
{
    const char *file = basename(path);
    char *name = arena_strndup(arena, file, strcspn(file, "."));
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    return name;
}

const char *modinfo_field(const struct strbuf *image, const char *field)
{
    size_t size = 0, length = strlen(field);
    const char *info = module_image_section(image, ".modinfo", &size);
    for (size_t at = 0; info && at < size; at += strlen(info + at) + 1) {
        if (strncmp(info + at, field, length) == 0 && info[at + length] == '=')
            return info + at + length + 1;
    }
    return NULL;
}
