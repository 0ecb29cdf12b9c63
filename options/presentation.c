// SPDX-License-Identifier: GPL-2.0-only
#include "options/presentation.h"

#include "options/values.h"

#include <stdlib.h>

struct presentation options_presentation(const struct options *options, enum result_kind kind)
{
    struct rotation rotation = {0};
    if (options->rotation)
        parse_rotation(options->rotation, &rotation.megabytes, &rotation.kept);
    return (struct presentation){
        .rotation = rotation,
        .format = options->format,
        .output = options->output,
        .save = options->save,
        .tree = options->tree,
        .has_intervals = options->interval != NULL,
        .kind = kind,
        .selection = {.sort = options->sort,
                      .top = options->top,
                      .depth = options->depth,
                      .has_min_share = options->min_share != NULL,
                      .min_share = options->min_share ? strtod(options->min_share, NULL) / 100 : 0},
    };
}
