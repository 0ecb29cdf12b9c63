// SPDX-License-Identifier: GPL-2.0-only
/* Whether a run left the kernel as it found it. */
#include "base/file.h"
#include "base/kernel_log.h"
#include "base/module_image.h"
#include "base/process.h"
#include "guests/agent/agent.h"

#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <unistd.h>

enum {
    LOG_READ_ALL = 3,
    LOG_BYTES = 1 << 20,
    REPORT_LINES = 60,
    REMOVAL_SECONDS = 4,
    /* A bad page, an oops, a warning and a soft lockup. These outlast the log, which can be overwritten. */
    HARMFUL_TAINTS = 1 << 5 | 1 << 7 | 1 << 9 | 1 << 14,
};

static char *read_log(void)
{
    char *log = xcalloc(LOG_BYTES + 1, 1);
    klogctl(LOG_READ_ALL, log, LOG_BYTES);
    return log;
}

void health_log_tail(struct strbuf *report, unsigned lines)
{
    AUTO_FREE char *log = read_log();
    AUTO_FREE char *tail = text_tail(log, lines);
    strbuf_puts(report, tail);
}

static void check_log(struct arena *arena, struct strbuf *report)
{
    AUTO_FREE char *log = read_log();
    const char *alarm = kernel_log_first_alarm(log);
    const char *taints = file_read_value(arena, "/proc/sys/kernel/tainted");
    if (alarm) {
        AUTO_FREE char *head = text_head(alarm, REPORT_LINES);
        strbuf_printf(report, "its kernel logged a warning:\n%s\n", head);
    } else if (taints && strtoul(taints, NULL, 10) & HARMFUL_TAINTS) {
        strbuf_printf(report, "its kernel is tainted by a warning or an oops (%s); the log ends:\n", taints);
        health_log_tail(report, REPORT_LINES);
        strbuf_putc(report, '\n');
    }
}

/* One that they have left is given the time that its removal takes. */
static bool is_kept_by_tasks(struct arena *arena, const char *name)
{
    const char *path = arena_printf(arena, "/sys/module/%s/parameters/" MODULE_TASKS_INSIDE, name);
    for (int i = 0; i < REMOVAL_SECONDS; i++, sleep(1)) {
        const char *count = file_read_value(arena, path);
        if (!count)
            return i > 0;
        if (strcmp(count, "0") != 0)
            return true;
    }
    return false;
}

/* `expected` names the modules of --vm-module, which may start with "pmtap" too. */
static void check_modules(struct arena *arena, const struct frame *expected, struct strbuf *report)
{
    char *lines = file_read_value(arena, "/proc/modules");
    for (char *line; (line = strsep(&lines, "\n"));) {
        const char *name = strsep(&line, " ");
        const char *word = arena_printf(arena, " %s ", name);
        if (strncmp(name, "pmtap", 5) == 0 &&
            !memmem(expected->payload, expected->size, word, strlen(word)) && !is_kept_by_tasks(arena, name))
            strbuf_printf(report, "the module %s is still loaded\n", name);
    }
}

void health_check(const struct frame *request, struct strbuf *report)
{
    AUTO_ARENA struct arena arena = {0};
    check_modules(&arena, request, report);
    check_log(&arena, report);
}
