// SPDX-License-Identifier: GPL-2.0-only
#include "options/values.h"

#include "base/module_image.h"
#include "results/format.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

/* The length of "12", "1.5" or ".5" at the start of the text, or 0. */
static size_t decimal_length(const char *text)
{
    size_t whole = strspn(text, digits);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, digits) : 0;
    return fraction ? whole + 1 + fraction : whole;
}

const char *check_not_empty(const char *value)
{
    return *value ? NULL : "a value";
}

const char *check_define(const char *value)
{
    size_t length = identifier_length(value);
    return length && (!value[length] || value[length] == '=') ? NULL : "NAME=VALUE";
}

const char *check_assignment(const char *value)
{
    size_t length = identifier_length(value);
    return length && value[length] == '=' ? NULL : "NAME=VALUE";
}

const char *check_seconds(const char *value)
{
    double seconds = value[decimal_length(value)] ? 0 : strtod(value, NULL);
    return seconds > 0 && seconds <= 1e9 ? NULL : "a positive number of seconds, at most 1000000000";
}

const char *check_format(const char *value)
{
    return format_find(value) ? NULL : "table, json, csv, folded, html or trace";
}

const char *check_attach(const char *value)
{
    return strcmp(value, "auto") == 0 || strcmp(value, "kprobe") == 0 ? NULL : "auto or kprobe";
}

const char *check_threshold(const char *value)
{
    /* The name of an event may hold '=' too. */
    const char *equals = strrchr(value, '=');
    size_t length = equals && equals != value ? decimal_length(equals + 1) : 0;
    return length && strcmp(equals + 1 + length, "%") == 0 ? NULL : "EVENT=N%";
}

const char *check_module_name(const char *value)
{
    size_t length = identifier_length(value);
    if (length && !value[length] && length <= MODULE_NAME_LIMIT)
        return NULL;
    return "a name of up to 55 letters, digits and '_' that starts with no digit";
}

const char *check_cpi(const char *value)
{
    return strlen(value) == 1 && strchr("124", *value) ? NULL : "1, 2 or 4";
}

bool parse_count(const char *text, unsigned maximum, unsigned *count)
{
    unsigned long long number = text[strspn(text, digits)] ? 0 : strtoull(text, NULL, 10);
    if (number < 1 || number > maximum)
        return false;
    *count = (unsigned)number;
    return true;
}
