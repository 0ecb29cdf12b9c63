// SPDX-License-Identifier: GPL-2.0-only
/* Figures that follow from two events' totals. */
#pragma once

#include "results/profile.h"

struct derived {
    const char *group, *title;
    const char *over, *under;
    double scale;
};

typedef VEC(struct derived) derived_vec;

/* Those that the profile's events allow, IPC first. */
derived_vec derived_figures(struct arena *arena, const struct profile *profile);
bool derived_value(const struct profile *profile, const struct profile_row *row,
                   const struct derived *derived, double *value);
