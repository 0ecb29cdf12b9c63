// SPDX-License-Identifier: GPL-2.0-only
/* The const tables that describe a script to the runtime. */
#pragma once

#include "abi/map.h"
#include "abi/programs.h"

/* probe_type() in tapsets/context.stp names these by number. */
enum pt_family {
    PT_FAMILY_BEGIN, /* sites of these three run in the order of the table */
    PT_FAMILY_END,
    PT_FAMILY_ERROR,
    PT_FAMILY_TIMER,
    PT_FAMILY_TICK, /* timer.profile: every CPU, at each tick */
    PT_FAMILY_SYSCALL,
    PT_FAMILY_FUNCTION,
    PT_FAMILY_TRACEPOINT,
    PT_FAMILY_PROCFS,
    PT_FAMILY_PERF,
    PT_FAMILY_NETFILTER,
    PT_FAMILY_WATCHPOINT,
    PT_FAMILY_PROCESS,      /* it has `process`, and of `text` only the flags and the shared row */
    PT_FAMILY_RUNNING_TASK, /* one site at most: see abi/stand_in.h */
    PT_FAMILY_COUNT,
};

enum pt_handler_flag {
    PT_WAITS = 1,     /* uses @total, measure_print or measure_reset, so its timer runs in process context */
    PT_MEASURES = 2,  /* may call measure() */
    PT_USES_COST = 4, /* may use @delta or @self */
    PT_SAVES_ENTRY = 8,    /* an entry step made by the translator, which fills its block for @entry */
    PT_ONLY_MEASURES = 16, /* its whole body is measure(), with no key */
};

enum pt_lock_mode {
    PT_LOCK_READ,
    PT_LOCK_WRITE,
    PT_LOCK_OWN_SHARD,  /* to add to it */
    PT_LOCK_ALL_SHARDS, /* they are merged, and the handler then has the global to itself */
};

struct pt_lock_use {
    pt_u32 global; /* an index into pt_script.globals */
    pt_u32 mode;
};

struct pt_handler {
    void (*run)(struct pt_context *c);
    const struct pt_lock_use *locks; /* by rising index */
    pt_u32 lock_count;
    pt_u32 flags;
};

/* One handler at one site. */
struct pt_step {
    const struct pt_handler *handler;
    const char *pp, *pn; /* may be null if the script never asks */
    pt_u32 condition;    /* 0, or the number (from 1) of the `if` on its probe point */
    /* Where its block starts in the site's entry data. The saving and the using step name the same block. */
    pt_u32 entry_offset;
};

#define PT_MAX_ENTRY_DATA 3072
#define PT_MAX_TRACEPOINT_ARGUMENTS 12

enum pt_function_site_flag {
    PT_SITE_INSIDE = 1, /* it is not at the entry of a call */
    /* The compiler split the function: f goes on to f.part.0, which callers that inlined f's start call. */
    PT_SITE_PART = 2,
    PT_SITE_HAS_PARTS = 4,
    PT_SITE_ARGUMENTS_IN_REGISTERS = 8, /* its prototype is known, and puts none on the stack */
    PT_SITE_IN_GRAPH = 16,              /* see kernel/graph.h; it need have no step */
    PT_SITE_HIDES = 32,       /* a graph leaves it, and all that it calls, to its caller's self cost */
    PT_SITE_OPENS_GRAPH = 64, /* a step calls measure_graph() */
    /* It is a function's start and not on the kprobe blacklist. In vmlinux, `from_anchor` is its address. */
    PT_SITE_IS_VETTED = 128,
    PT_SITE_IS_SYSTEM_CALL = 256, /* --slowest is to show the arguments that the program passed */
};

struct pt_function_site {
    pt_u32 flags;
    pt_u32 pointees; /* see abi/slow_call.h */
    /*
     * The address is symbol + offset. The symbol's name is unique in its module (in vmlinux: in the kernel),
     * so one of several functions of one name is reached from a near symbol that is.
     */
    pt_u32 offset;
    const char *symbol;
    pt_s64 from_anchor; /* see PT_ANCHOR */
    pt_u32 shares_row;  /* 0, or the number (from 1) of another site in the same function of the source */
    pt_u32 max_active;  /* .maxactive(N), or 0 */
};

/* An instruction by which a call may leave its function: a return, or a jump that may be a tail call. */
struct pt_function_exit {
    pt_u64 offset, code; /* as in struct pt_process_site */
    pt_u64 target;       /* the offset that a direct jump leads to, or 0 */
};

/* What a function has to do with returns that a program skips. */
enum pt_skipping {
    PT_SKIPS_NOTHING,
    PT_CATCHES,    /* an exception's handler calls it first */
    PT_LONG_JUMPS, /* its first argument is a jmp_buf */
};

/* A place in the file that the site's `module` names. */
struct pt_process_site {
    pt_u64 offset, semaphore_offset; /* in the file; the second may be 0 */
    pt_u64 address;                  /* as the file was linked */
    /* A breakpoint in another version of the file could land inside an instruction. */
    pt_u64 file_size;
    pt_u64 code;
    const struct pt_function_exit *exits; /* only where its calls are followed */
    pt_u32 exit_count;
    pt_u32 skipping;        /* enum pt_skipping */
    const char *program;    /* null, or the only one whose processes are probed */
    pt_u32 pid;             /* 0, or the only process */
    bool is_for_all;        /* and not only for the target, if the run has one */
    bool has_unknown_exits; /* so each call needs its return site probed */
    bool loops; /* its function jumps back here, so its calls are followed, to tell them from turns */
};

struct pt_timer_site {
    pt_u64 interval, randomize;
    bool in_jiffies; /* and not in nanoseconds */
};

struct pt_tracepoint_site {
    const char *name;
    pt_u32 argument_count; /* words that it is sure to pass, PT_MAX_TRACEPOINT_ARGUMENTS at most */
};

struct pt_procfs_site {
    const char *path;
    pt_u32 mode, buffer_size; /* a size of 0 is MAXSTRINGLEN */
    bool is_write;
};

struct pt_netfilter_site {
    pt_u32 protocols, hook; /* NFPROTO_* and its number for the place */
    pt_s32 priority;
};

/* What c->arguments holds there. */
enum pt_netfilter_argument {
    PT_NETFILTER_HOOK,
    PT_NETFILTER_PACKET,
    PT_NETFILTER_IN,
    PT_NETFILTER_OUT,
    PT_NETFILTER_VERDICT,
    PT_NETFILTER_ARGUMENTS,
};

struct pt_watchpoint_site {
    pt_s64 address;
    pt_u32 length;
    bool is_anchored; /* the address counts from PT_ANCHOR_SYMBOL */
    bool sees_reads;
};

/*
 * One place where probes fire. Every probe on one address shares a site, entry and return alike. Sites may
 * share their arrays of steps.
 */
struct pt_site {
    const struct pt_step *steps, *return_steps; /* in script order */
    pt_u32 step_count, return_step_count;
    const char *function; /* ppfunc() and probefunc(); null outside a function */
    const char *module;   /* null in vmlinux */
    const struct pt_process_site *process;
    pt_u32 entry_data_size; /* a multiple of 8, at most PT_MAX_ENTRY_DATA */
    bool is_optional;       /* came from a wildcard or `?`: if the kernel refuses it, the run goes on */

    pt_u8 family; /* enum pt_family, which says which of these it has */
    union {
        struct pt_function_site text;
        struct pt_timer_site timer;
        pt_u32 syscall; /* its row in abi/syscall_table.h */
        struct pt_tracepoint_site tracepoint;
        struct pt_procfs_site procfs;
        struct pt_netfilter_site netfilter;
        struct pt_watchpoint_site watchpoint;
    };
};

static inline const char *pt_site_name(const struct pt_site *site)
{
    if (site->family == PT_FAMILY_PROCFS)
        return site->procfs.path;
    return site->family == PT_FAMILY_TRACEPOINT ? site->tracepoint.name : "";
}

/* Its first word says whether the saving step finished. If not, the using step does nothing. */
static inline pt_u64 *pt_entry_block(const struct pt_context *c)
{
    return (pt_u64 *)(c->entry_data + c->step->entry_offset);
}

static inline bool pt_is_at_return(const struct pt_context *c)
{
    return c->step >= c->site->return_steps && c->step < c->site->return_steps + c->site->return_step_count;
}

/* All zero for a scalar that is not sharded, whose row only stands for its lock. */
struct pt_global {
    const struct pt_map_shape *shape; /* with no keys for a scalar */
    void *storage;                    /* a value, or a struct pt_map */
    bool is_sharded;                  /* see abi/shard.h */
    pt_u32 shard_offset;
};

/* vmlinux moves as a whole, so its addresses count from one function that every kernel lists and exports. */
#define PT_ANCHOR schedule
#define PT_ANCHOR_SYMBOL "schedule"

/* A symbol whose name is unique in its module. */
struct pt_symbol {
    const char *module, *name;
};

#define PT_MAX_STRING_SIZE 16384
#define PT_MAX_ACTIVE 100000
#define PT_MAX_PROFILE_ENTRIES 1000000

/* The -D limits. */
struct pt_limits {
    pt_u64 max_action;               /* MAXACTION, for one handler */
    pt_u64 max_action_interruptible; /* MAXACTION_INTERRUPTIBLE, for begin, end and error handlers */
    pt_u64 max_memory;               /* MAXMEMORY, in bytes; 0 is automatic */
    pt_u64 max_errors, max_skipped;  /* MAXERRORS, MAXSKIPPED */
    pt_u64 overload_ns;              /* STP_OVERLOAD_THRESHOLD; 0 for no guard */
    pt_u64 overload_interval_ns;     /* STP_OVERLOAD_INTERVAL */
    pt_u32 max_nesting;              /* MAXNESTING */
    pt_u32 string_size;              /* MAXSTRINGLEN, a multiple of 8 */
    pt_u32 max_active;               /* KRETACTIVE: return probes open at once on each site; 0 is automatic */
    pt_u32 profile_keys;             /* MAXPROFILEKEYS, default 2048: rows that measure(key) may add */
    pt_u32 profile_paths;            /* MAXPROFILEPATHS, default 8192: paths kept of the call tree */
    pt_u32 graph_depth;              /* --depth; 0 for no limit */
};

enum pt_script_flag {
    PT_MEASURES_BY_KEY = 1,
    PT_PRINTS_INTERVALS = 2, /* uses measure_print or measure_reset */
    PT_USES_TARGET_SET = 4,  /* uses pt_in_target_set */
    PT_SUPPRESSES_ERRORS = 8,
    PT_MEASURES_ONLY_TARGET = 16, /* with PT_USES_TARGET_SET; it binds pt_selected too */
    PT_ANSWERS_QUERIES = 32,      /* it sends the records of abi/analysis.h */
    PT_TAKES_SITES = 64,          /* and has none yet: see abi/handed_sites.h */
    PT_READS_REGISTERS = 128,
    PT_HAS_GRAPH = 256,
    PT_READS_PROGRAMS = 512, /* their stacks or their names */
};

/* The providers of all but the base families: see providers/extras.c. */
extern const struct pt_extras pt_extras;

static inline bool pt_is_base_family(enum pt_family family)
{
    return family <= PT_FAMILY_TIMER || family == PT_FAMILY_FUNCTION;
}

struct pt_script {
    /* Runs first, alone: gives globals their initial values and sets the conditions. May be null. */
    void (*initialise)(struct pt_context *c);
    const struct pt_site *sites;
    const struct pt_global *globals;
    const struct pt_symbol *symbols;
    const struct pt_program *programs;
    const struct pt_program *kernel_lines; /* has only lines and texts; may be null */
    const struct pt_extras *extras;        /* null if it has only base families, and asks about no program */
    pt_u32 site_count, global_count, symbol_count, program_count, condition_count;
    pt_u32 frames_size, scratch_size, shard_size;
    pt_u32 most_printed; /* values in one call */
    pt_u32 flags;
    struct pt_limits limits;
};

/* Only pt_handed_sites_take changes it. */
extern struct pt_script pt_script;
