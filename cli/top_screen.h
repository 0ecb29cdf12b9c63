// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap top shows, and what its keys do. The only user of curses. */
#pragma once

#include "base/error.h"
#include "results/format.h"

struct top_screen;

enum top_key {
    TOP_NO_KEY,
    TOP_REDRAW,
    TOP_QUIT,
};

MUST_CHECK struct error *top_screen_open(const struct selection *selection, struct top_screen **screen);
/* Restores the terminal. */
void top_screen_close(struct top_screen *screen);

/* `message` may be "". */
void top_screen_draw(struct top_screen *screen, const struct profile *profile, const char *message);
/* Never waits. */
enum top_key top_screen_read_key(struct top_screen *screen);
bool top_screen_is_paused(const struct top_screen *screen);
