// SPDX-License-Identifier: GPL-2.0-only
#include "symbols.h"

#include <err.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SYMBOLS = 1 << 20
};

/* The first that matches holds. */
static const struct {
    const char *names;
    enum role role;
} roles[] = {
    {"__@(arm64|x64)_sys_getsid", ROLE_SELECTS},
    {"__@(arm64|x64)_sys_getpgid", ROLE_DESELECTS},
    {"@(cpu_switch_to|__switch_to_asm)", ROLE_SWITCHES_TASKS},
    {"ret_from_fork?(_asm)", ROLE_STARTS_TASK},
    {"@(tasklet?(_hi)|net_[rt]x)_action", ROLE_SOFTIRQ},
    {"@(run_timer|hrtimer_run|blk_done|irq_poll|sched_balance)_softirq", ROLE_SOFTIRQ},
    {"@(run_rebalance_domains|rcu_core_si)", ROLE_SOFTIRQ},
    {"asm_@(sysvec_*|exc_nmi)", ROLE_INTERRUPT},
    {"@(irq|spurious)_entries_start", ROLE_INTERRUPT_STUBS},
    {"asm_exc_@(int3|debug)", ROLE_TRAP},
    {"asm_exc_*", ROLE_FAULT},
    {"?(__bp_harden_el1_)vectors", ROLE_VECTORS},
    {"__entry_text_start", ROLE_ENTRY_CODE_START},
    {"__entry_text_end", ROLE_ENTRY_CODE_END},
};

static struct symbol symbols[MAX_SYMBOLS] = {{.name = "?", .function = "?"}};
static size_t count = 1;

static unsigned role_of(const char *name)
{
    for (size_t i = 0; i < sizeof(roles) / sizeof(roles[0]); i++)
        if (fnmatch(roles[i].names, name, FNM_EXTMATCH) == 0)
            return roles[i].role;
    return 0;
}

/* Until the symbols are merged, `end` is the place in the file. */
static int compare_places(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->end > b->end) - (a->end < b->end);
}

static void merge_symbols(void)
{
    size_t kept = 0;
    bool in_entry_code = false;
    for (size_t i = 1; i < count; i++) {
        struct symbol symbol = symbols[i];
        in_entry_code =
            (in_entry_code || symbol.roles & ROLE_ENTRY_CODE_START) && !(symbol.roles & ROLE_ENTRY_CODE_END);
        symbol.roles |= in_entry_code ? ROLE_ENTRY_CODE : 0;
        if (symbol.start == symbols[kept].start)
            symbol.roles |= symbols[kept].roles;
        else
            symbols[kept++].end = symbol.start;
        symbols[kept] = symbol;
    }
    symbols[kept].end = UINT64_MAX;
    count = kept + 1;
}

void symbols_load(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        err(1, "cannot open %s", path);
    char line[1024], type, name[512], *rest;
    while (count < MAX_SYMBOLS && fgets(line, sizeof(line), file)) {
        uint64_t start = strtoull(line, &rest, 16);
        /* Names with a '$' or a leading '.' are the assembler's own. */
        if (sscanf(rest, " %c %511s", &type, name) != 2 || !strchr("tTwW", type) || strchr("$.", name[0]))
            continue;
        symbols[count] =
            (struct symbol){start, count, strdup(name), strndup(name, strcspn(name, ".")), role_of(name)};
        count++;
    }
    fclose(file);
    qsort(symbols, count, sizeof(symbols[0]), compare_places);
    merge_symbols();
}

const struct symbol *symbols_find(uint64_t address)
{
    static const struct symbol *last = symbols;
    if (address >= last->start && address < last->end)
        return last;
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(symbols[middle].start <= address ? &low : &high) = middle;
    }
    return last = &symbols[low];
}
