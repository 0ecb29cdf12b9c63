// SPDX-License-Identifier: GPL-2.0-only
#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool number_parse(const char *text, int64_t *value)
{
    if (!isdigit((unsigned char)text[*text == '-' || *text == '+']))
        return false;
    char *end;
    errno = 0;
    *value = (int64_t)strtoull(text, &end, 0);
    return !errno && !*end;
}
