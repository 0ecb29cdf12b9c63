// SPDX-License-Identifier: GPL-2.0-only
#include "results/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_ROWS = 25,
    FEWEST_ROWS = 10,
    OTHER_LINES = 7, /* a table's heading and notes, and the next prompt */
};

struct view view_of(int fd)
{
    if (!isatty(fd))
        return (struct view){0};
    struct winsize size = {0};
    ioctl(fd, TIOCGWINSZ, &size);
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return (struct view){
        .width = size.ws_col ? size.ws_col : 80,
        .rows = !size.ws_row                              ? USUAL_ROWS
                : size.ws_row > FEWEST_ROWS + OTHER_LINES ? size.ws_row - OTHER_LINES
                                                          : FEWEST_ROWS,
        .colour = !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0),
        .groups_digits = true,
    };
}
