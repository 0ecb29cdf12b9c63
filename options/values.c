// SPDX-License-Identifier: GPL-2.0-only
#include "options/values.h"

#include "base/module_image.h"
#include "results/format.h"

#include <ctype.h>
#include <limits.h>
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

bool check_not_empty(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "a value");
    return *value != '\0';
}

bool check_define(const char *value, struct strbuf *wanted)
{
    size_t length = identifier_length(value);
    strbuf_puts(wanted, "NAME=VALUE");
    return length && (!value[length] || value[length] == '=');
}

bool check_assignment(const char *value, struct strbuf *wanted)
{
    size_t length = identifier_length(value);
    strbuf_puts(wanted, "NAME=VALUE");
    return length && value[length] == '=';
}

bool check_seconds(const char *value, struct strbuf *wanted)
{
    double seconds = value[decimal_length(value)] ? 0 : strtod(value, NULL);
    strbuf_puts(wanted, "a positive number of seconds, at most 1000000000");
    return seconds > 0 && seconds <= 1e9;
}

bool check_interval(const char *value, struct strbuf *wanted)
{
    const double seconds = value[decimal_length(value)] ? 0 : strtod(value, NULL);
    strbuf_puts(wanted, "a number of seconds from 0.01 to 1000000");
    return seconds >= 0.01 && seconds <= 1e6;
}

const char *const split_names[PT_SPLIT_COUNT] = {
    [PT_BY_PROCESS] = "process", [PT_BY_PID] = "pid",       [PT_BY_THREAD] = "thread",
    [PT_BY_CPU] = "cpu",         [PT_BY_CGROUP] = "cgroup", [PT_BY_CALLER] = "caller"};

unsigned parse_split(const char *text)
{
    for (unsigned split = PT_NO_SPLIT + 1; text && split < PT_SPLIT_COUNT; split++)
        if (strcmp(split_names[split], text) == 0)
            return split;
    return PT_NO_SPLIT;
}

bool check_split(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "process, pid, thread, cpu, cgroup or caller");
    return parse_split(value) != PT_NO_SPLIT;
}

bool check_cgroup(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "a path as in /proc/PID/cgroup, such as /system.slice");
    return *value && strlen(value) < PT_CGROUP_PATH_SIZE - 1;
}

bool check_percent(const char *value, struct strbuf *wanted)
{
    const size_t length = decimal_length(value);
    strbuf_puts(wanted, "a percentage from 0 to 100");
    return length && !value[length + (value[length] == '%')] && strtod(value, NULL) <= 100;
}

bool check_format(const char *value, struct strbuf *wanted)
{
    format_write_names(wanted, RESULT_PROFILE);
    return format_find(value) != NULL;
}

bool check_attach(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "auto or kprobe");
    return strcmp(value, "auto") == 0 || strcmp(value, "kprobe") == 0;
}

bool check_threshold(const char *value, struct strbuf *wanted)
{
    /* The name of an event may hold '=' too. */
    const char *equals = strrchr(value, '=');
    size_t length = equals && equals != value ? decimal_length(equals + 1) : 0;
    strbuf_puts(wanted, "EVENT=N%");
    return length && strcmp(equals + 1 + length, "%") == 0;
}

bool check_module_name(const char *value, struct strbuf *wanted)
{
    size_t length = identifier_length(value);
    strbuf_puts(wanted, "a name of up to 55 letters, digits and '_' that starts with no digit");
    return length && !value[length] && length <= MODULE_NAME_LIMIT;
}

bool check_version(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "a version such as " SYSTEMTAP_VERSION);
    return strspn(value, "0123456789") && !value[strspn(value, "0123456789.")];
}

bool check_cpi(const char *value, struct strbuf *wanted)
{
    strbuf_puts(wanted, "1, 2 or 4");
    return strlen(value) == 1 && strchr("124", *value);
}

bool parse_count(const char *text, unsigned minimum, unsigned maximum, unsigned *count)
{
    const unsigned long long number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, digits)] || number < minimum || number > maximum)
        return false;
    *count = (unsigned)number;
    return true;
}

bool parse_rotation(const char *text, unsigned *megabytes, unsigned *kept)
{
    AUTO_FREE char *size = xstrdup(text);
    char *count = size;
    strsep(&count, ",");
    *kept = 0;
    return parse_count(size, 1, INT_MAX, megabytes) && (!count || parse_count(count, 1, INT_MAX, kept));
}

bool check_rotation(const char *value, struct strbuf *wanted)
{
    unsigned megabytes, kept;
    strbuf_puts(wanted, "a size in MB, and perhaps a comma and a number of files");
    return parse_rotation(value, &megabytes, &kept);
}
