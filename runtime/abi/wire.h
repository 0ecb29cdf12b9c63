// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the module and pmtap-run say to each other through the module's device.
 *
 * pmtap-run sends CONFIGURE, maps the rings, and reads them on one thread while another sends START, SERVE
 * and FINISH, which run the handlers that may wait for that reader. Closing the device undoes everything.
 */
#pragma once

#include "abi/analysis.h"
#include "abi/event.h"
#include "abi/slow_call.h"
#include "abi/stat.h"

enum pt_request {
    PT_REQUEST_CONFIGURE = 0x706d01, /* struct pt_config */
    PT_REQUEST_START,                /* attaches, calibrates, runs `begin`, then lets probes fire */
    PT_REQUEST_SERVE,                /* returns when the run is over; repeat it after EINTR */
    PT_REQUEST_STOP,
    PT_REQUEST_FINISH, /* detaches, runs `end` or `error`, and sends the results */
    PT_REQUEST_QUERY,  /* struct pt_query; after FINISH, and with the rings read, so that the answer fits */
    PT_REQUEST_TAKE_SITES, /* struct pt_handed_sites; before CONFIGURE, for a module with PT_TAKES_SITES */
    PT_REQUEST_PROBE_SPECIMENS, /* see abi/user_specimens.h; after CONFIGURE, and before START */
};

#define PT_MAX_ENCODINGS 2048
#define PT_MAX_CPUS 8192
#define PT_MAX_OWN_PIDS 4
#define PT_ZONE_NAME_SIZE 16
#define PT_TRACER_NAME_SIZE 64
#define PT_CGROUP_PATH_SIZE 4096
#define PT_MAX_SLOWEST 10000
#define PT_SHORTEST_INTERVAL_NS 10000000
#define PT_MAX_RING_SIZE (1U << 30)

struct pt_encoding {
    pt_u32 type;
    pt_u32 cpu; /* for PT_EVENT_PACKAGE */
    pt_u64 config, config1, config2;
};

/* A CPU takes the first of a core event's encodings that it has. A package event is the sum of all of its. */
struct pt_counter_config {
    pt_u32 kind, exclude;
    pt_u32 first_encoding, encoding_count;
};

/* One site of PT_FAMILY_PERF. */
struct pt_sampler_config {
    struct pt_counter_config counter;
    pt_u64 rate; /* a period, or samples a second */
    pt_u32 site, is_frequency;
    pt_u16 fields;                /* enum pt_sample_field */
    pt_u8 precise, least_precise; /* the module lowers the first until the kernel agrees */
};

#define PT_MAX_PRESETS 64
#define PT_PRESET_TEXT_SIZE 4096

/* First values for globals. A string's value is where it starts in `texts`. */
struct pt_presets {
    pt_u32 count;
    struct pt_preset {
        pt_u32 global;
        pt_s64 value;
    } items[PT_MAX_PRESETS];
    char texts[PT_PRESET_TEXT_SIZE];
};

enum pt_config_flag {
    PT_RAW = 1,
    PT_WITH_INTERRUPTS = 2,
    PT_TARGET_IS_COMMAND = 4, /* it is pmtap's own until it calls exec */
    PT_ONLY_KPROBES = 8,
    PT_WITH_TRACERS = 16,
    PT_FTRACE_IS_UNUSED = 32, /* when the run began */
    PT_ON_EMULATOR = 64,
    PT_MAY_STAY_LOADED = 128, /* no later run needs the module's name */
};

/* What is known of a CPU, for the choice of those to calibrate on. */
enum pt_cpu_trait {
    PT_CPU_KIND = 63, /* a mask: cores of one kind have the same number */
    PT_CPU_IS_ISOLATED = 64,
    PT_CPU_LACKS_SELECTION =
        128, /* neither the cgroup's tasks nor, without one, the target's may run there */
};

/* What splits each function's row. */
enum pt_split {
    PT_NO_SPLIT,
    PT_BY_PROCESS,
    PT_BY_PID,
    PT_BY_THREAD,
    PT_BY_CPU,
    PT_BY_CGROUP,
    PT_BY_CALLER,
    PT_SPLIT_COUNT,
};

enum pt_refusal {
    PT_REFUSED_NOTHING,
    PT_REFUSED_COUNTER,     /* the request's errno is the kernel's answer */
    PT_REFUSED_NO_SLOT,     /* the PMU has no free counter */
    PT_REFUSED_IMPLAUSIBLE, /* it counted `seen` over a loop of `expected` instructions */
    PT_REFUSED_SAMPLER,     /* as the first, but `refused_counter` numbers a sampler */
};

struct pt_config {
    pt_u32 flags;
    pt_u32 direct_calls; /* those of ftrace that other tools had made when the run began */
    pt_u32 ring_size;    /* a power of two, and whole pages */
    pt_u32 target_pid;
    pt_u32 own_pids[PT_MAX_OWN_PIDS];
    pt_u32 calls_to_log;
    pt_u32 split, slowest;
    pt_u64 interval_ns;               /* or 0 */
    char cgroup[PT_CGROUP_PATH_SIZE]; /* only its tasks are measured, unless it is "" */
    pt_u32 runner_uid;
    pt_u32 failing_step;      /* for tests: the allocation or registration, from 1, that is to fail */
    pt_s32 zone_seconds_west; /* of UTC */
    char zone_name[PT_ZONE_NAME_SIZE];
    /* The first profile_counters are the profile's columns, and the first call_counters follow calls. */
    pt_u32 counter_count, call_counters, profile_counters;
    pt_u32 log_clock;                   /* the call counter that is wall-ns, if calls are logged */
    pt_u8 script_events[PT_MAX_EVENTS]; /* the counter behind each event that the script names */
    struct pt_counter_config counters[PT_MAX_EVENTS];
    pt_u32 sampler_count;
    struct pt_sampler_config samplers[PT_MAX_SAMPLERS];
    pt_u32 encoding_count;
    struct pt_encoding encodings[PT_MAX_ENCODINGS];
    struct pt_presets presets;
    pt_u8 cpu_traits[PT_MAX_CPUS];

    /* The answer. */
    pt_u32 ring_count;
    pt_u32 refusal, refused_counter;
    pt_u64 seen, expected;
};

/*
 * The mapping holds each ring in turn: a page that starts with this, then ring_size bytes. The positions only
 * grow, and lie in separate cache lines. After the rings comes a page of pt_u64, with a bit for each ring.
 *
 * The reader looks only at rings that it has been called to. A writer calls it by setting `is_called` and
 * then the ring's bit. The reader clears the bit when it has seen it, and `is_called` when the ring is empty.
 */
struct pt_ring_positions {
    pt_u64 written;
    pt_u64 gap[15];
    pt_u64 read;
    pt_u64 is_called;
};

/* In place of a batch's number, where order is not worth a counter that all CPUs share. */
#define PT_IN_ANY_ORDER (~0ULL)

/* All that one handler wrote. Numbers count up from 0 over all rings, with no gaps. Nothing is aligned. */
struct pt_batch {
    pt_u64 number;
    pt_u64 size; /* of the records that follow */
};

struct pt_record {
    pt_u16 kind;
    pt_u16 count; /* of the items, where the payload ends in a list */
    pt_u32 id;
    pt_u32 size; /* of the payload that follows */
};

#define PT_NOWHERE 0xffffffffU

enum pt_record_kind {
    PT_RECORD_PRINT,       /* id: format. Each item: a pt_s32 length and bytes, or -1 and a pt_s64 */
    PT_RECORD_HISTOGRAM,   /* struct pt_stat_shape, then its buckets, or none */
    PT_RECORD_WARNING,     /* text */
    PT_RECORD_ERROR,       /* id: location, or PT_NOWHERE. Text */
    PT_RECORD_SITE,        /* id: site. struct pt_site_report */
    PT_RECORD_CALIBRATION, /* id: enum pt_mechanism. struct pt_calibration_report for each call counter */
    PT_RECORD_KEY,         /* id: row. struct pt_key_report, then a string key's text */
    PT_RECORD_CPU,         /* id: the CPU that the rows, buckets and costs after it are from, or PT_NOWHERE */
    PT_RECORD_ROW,         /* id: row. struct pt_row_report, then struct pt_tally for each column, or none */
    PT_RECORD_BUCKETS,     /* id: row. struct pt_buckets_report */
    PT_RECORD_PATH,        /* id: path. struct pt_path_report */
    PT_RECORD_PATH_COST,   /* id: path. pt_u64 calls, then total and self for each column */
    PT_RECORD_CALL,        /* id: row. struct pt_call_report, then a pt_u64 for each column */
    PT_RECORD_STATUS,      /* struct pt_status */
    PT_RECORD_PRINT_PROFILE,
    PT_RECORD_RESET_PROFILE,
    PT_RECORD_INTERVAL,  /* struct pt_interval_report, after the results that it is the end of */
    PT_RECORD_SLOW_CALL, /* as PT_RECORD_CALL, and then struct pt_call_details if it may be among the slowest
                          */
    PT_RECORD_FRAME,     /* a pt_u64 return address, and the struct pt_symbol_report of its function */
    PT_RECORD_COMMAND,   /* text, for a shell */
    PT_RECORD_SWITCH_FILE,
    /* The rest are for pmtap: see abi/analysis.h. */
    PT_RECORD_SAMPLE,
    PT_RECORD_EDGE,
    PT_RECORD_EDGE_SUM,
    PT_RECORD_CALL_TIMES,
    PT_RECORD_PROBE_ADDRESS, /* a pt_u64, where a probe of `pmtap stall` fired */
    PT_RECORD_SYMBOL,        /* id: query. struct pt_symbol_report */
    PT_RECORD_CODE,          /* id: query. Bytes */
    PT_RECORD_MAPPING,
    PT_RECORD_KIND_COUNT,
};

/* How a hit reaches its handler, which decides what it costs. */
enum pt_mechanism {
    PT_STEPPED,  /* a breakpoint, then the instruction runs out of line */
    PT_EMULATED, /* a breakpoint, then the kernel emulates the instruction */
    PT_FTRACE,
    PT_JUMP,        /* an optimised kprobe */
    PT_BOOSTED,     /* a breakpoint, then the instruction runs out of line and jumps back */
    PT_WRAPPER,     /* see arch/wrapper.h */
    PT_FAR_WRAPPER, /* the same, reached through ftrace's own trampoline */
    PT_CALLBACK,    /* see providers/function/callback.c */
    PT_SYSTEM_CALL, /* the two tracepoints around each */
    PT_TRACEPOINT,
    PT_MECHANISM_COUNT,
    /* Not probes, but calibrated alike: what is left of each outside the hooks that bound it. */
    PT_SOFT_INTERRUPT_RESIDUE = PT_MECHANISM_COUNT,
    PT_HARD_INTERRUPT_RESIDUE,
    PT_TIMER_INTERRUPT_RESIDUE,
    PT_DEVICE_INTERRUPT_RESIDUE,
    PT_NESTED_INTERRUPT_RESIDUE, /* a timer's, during a softirq */
    PT_NMI_RESIDUE,
    PT_WRAPPED_CALL, /* the wrapper, where it calls the body */
    PT_UPROBE,
    PT_SWITCH_HOOK,
    PT_INTERRUPT_HOOK,
    PT_FORK_HOOK,
    PT_TRACER_HOOKS,  /* the two around another tracer's callback on a tracepoint */
    PT_LOOKUP_STEP,   /* passing one other kprobe on the way to ours */
    PT_SHARED_KPROBE, /* the kernel's loop over the kprobes at one address */
    PT_READING,
    PT_CALIBRATION_COUNT,
};

struct pt_calibration_report {
    pt_s64 inner, outer; /* taken from the probed call, and from each call around it */
    pt_u64 spread;
};

struct pt_site_report {
    pt_s32 refusal;  /* the kernel's errno, where it would not attach the site */
    pt_u16 optional; /* the run goes on without it */
    pt_u8 measures;
    pt_u8 needs_kretprobe; /* for every return in a task */
    pt_u32 mechanisms;     /* a bit for each that a hit may use */
    pt_u16 partial;        /* some CPU took none of its samples */
    pt_u16 lost_more;      /* throttling lost more of its samples than could be counted */
    pt_u64 missed;         /* calls that measure() never saw, since the run began */
};

/* Rows below the number of sites are the sites' own, without a key. */
struct pt_key_report {
    pt_u32 site, is_string;
    pt_s64 number;
};

/* These and the tallies are what one CPU saw since it last reported. */
struct pt_row_report {
    pt_u64 opened; /* it wraps, since one CPU may take back what another opened */
    pt_u64 missed, calls, unmeasured, interrupts, switches;
    pt_u64 unselected; /* calls on the time of tasks that were not asked for */
};

struct pt_tally {
    pt_u64 measured; /* the calls during which this event counted */
    pt_u64 total, self, raw_total, in_interrupts;
    pt_u64 sum, min, max, squares[3];
};

/* Octave 0 has the values 0 to 15. Octave n cuts [2^(n+3), 2^(n+4)) into 16 equal buckets. */
#define PT_OCTAVES 61
#define PT_OCTAVE_BUCKETS 16

struct pt_buckets_report {
    pt_u32 column, octave;
    pt_u64 counts[PT_OCTAVE_BUCKETS];
};

/* A path is a row and the path of its measured caller. */
#define PT_NO_PATH 0xffffffffU
#define PT_LOST_PATH 0xfffffffeU /* the table of paths was full */

struct pt_path_report {
    pt_u32 caller, row;
};

struct pt_call_report {
    pt_u64 start_ns, end_ns;
    pt_u32 pid, tid, cpu;
    pt_u32 missing; /* a bit for each column that did not count */
    pt_u64 depth;   /* 0 if no measured call is around it */
    char task[16];
};

/* Since the probes began to fire. */
struct pt_interval_report {
    pt_u64 start_ns, end_ns;
};

enum pt_loss {
    PT_LOSS_MISSED_RETURNS,
    PT_LOSS_REENTRY,
    PT_LOSS_LOCK,
    PT_LOSS_RING_FULL,
    PT_LOSS_MAP_FULL,
    PT_LOSS_THROTTLED,
    PT_LOSS_UNCOUNTED,
    PT_LOSS_ERRORS,
    PT_LOSS_OTHER_STACK,
    PT_LOSS_UNPAIRED,
    PT_LOSS_COUNT,
};

struct pt_status {
    pt_u64 losses[PT_LOSS_COUNT];
    pt_u64 strings_cut, sums_wrapped;
    pt_u64 slow_calls_lost, callees_lost; /* of --slowest, for want of room in a ring */
    pt_u64 memory;                        /* the bytes that count against MAXMEMORY */
    pt_u32 first_cut, first_wrap;
    pt_u32 silent_counters;  /* a bit for each that has stayed at zero */
    pt_u32 partial_counters; /* a bit for each that some CPU lacks or lost */
    pt_u32 direct_counters;  /* a bit for each that some CPU reads from its register */
    pt_u32 hooked_counters;  /* and for each that some CPU reads through its driver */
    pt_u32 uncalibrated;     /* a bit for each enum pt_mechanism whose calibration failed */
    pt_u32 held_cpus;        /* how many never gave calibration its turn */
    pt_u32 first_held_cpu;
    pt_u8 met_untraced_interrupt;
    pt_u8 cpus_take_turns;                  /* see kernel/turns.h */
    pt_u8 tracers_are_unknown;              /* they have too many probes to follow, so nothing is measured */
    pt_u8 deferral_in_short_call;           /* see pt_account_expect_deferral */
    char other_tracer[PT_TRACER_NAME_SIZE]; /* where one had a probe whose cost could not be taken out, or ""
                                             */
};
