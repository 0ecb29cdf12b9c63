// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/lines.h"

#include <stdlib.h>
#include <string.h>

bool line_starts(const char **line, const char *word)
{
    size_t length = strlen(word);
    bool starts = strncmp(*line, word, length) == 0 && (*line)[length] == ' ';
    *line += starts ? length + 1 : 0;
    return starts;
}

uint64_t line_take_hex(const char **line)
{
    uint64_t number = strtoull(*line, NULL, 16);
    *line += strcspn(*line, " ");
    *line += **line == ' ';
    return number;
}
