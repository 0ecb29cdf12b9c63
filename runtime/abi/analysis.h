// SPDX-License-Identifier: GPL-2.0-only
/*
 * The records of `pmtap sample` and `pmtap stall`. pmtap-run passes them on unread, and pmtap reads them.
 *
 * They hold bare addresses. When the run has finished and its probes are out of the code, pmtap sends queries
 * for the symbols and the code behind those addresses, and then for whatever that code calls.
 */
#pragma once

#include "abi/types.h"

/* The name follows, and then that of the module, which is empty in vmlinux. Neither ends in a NUL. */
struct pt_symbol_report {
    pt_u64 start, size;
    pt_u32 name_size, module_size;
};

enum pt_sample_flag {
    PT_SAMPLE_IN_USER = 1,
    PT_SAMPLE_HAS_DATA = 2,
    PT_SAMPLE_HAS_DATA_SYMBOL = 4,
};

/* Enough for the registers that a function may save, and its return address. */
#define PT_STACK_TOP_WORDS 8

/* Asks pt_send_sample for a struct pt_user_state. It is beyond every enum pt_sample_field. */
#define PT_SEND_USER_STATE 0x10000
#define PT_USER_REGISTERS 32
#define PT_MAX_USER_STACK (16U << 10)

/* What unwinding a program needs. A copy of its stack follows. */
struct pt_user_state {
    pt_u64 ip, stack_start;
    pt_u64 registers[PT_USER_REGISTERS]; /* by DWARF's numbers */
};

/*
 * PT_RECORD_SAMPLE. After it come the text of its key; a pt_u64 for each caller, the innermost first; a
 * struct pt_branch_report for each branch; `user_size` bytes of a struct pt_user_state and its stack; and,
 * with PT_SAMPLE_HAS_DATA_SYMBOL, a struct pt_symbol_report.
 */
struct pt_sample_report {
    pt_u64 period, ip;
    /* Where a function without a frame may have its return address. All 0 without a stack, or with ORC. */
    pt_u64 link_register, stack_top[PT_STACK_TOP_WORDS];
    pt_u64 data_address, latency, data_source; /* the last two are 0 if the hardware gave none */
    pt_u32 flags;
    pt_u16 caller_count, branch_count;
    char task[16];
    pt_u64 time; /* on perf's clock */
    pt_u32 pid;  /* as pmtap-run numbers it; 0 if that cannot see the process */
    pt_u32 user_size;
    pt_u64 interval; /* how many have ended; samples are not read in order */
    pt_u32 key_number,
        key_size; /* of --by, unless that is by caller; a key is a number where it has no text */
};

enum pt_mapping_change {
    PT_MAPS_CODE,
    PT_FORKS,
    PT_EXECS,
};

/* PT_RECORD_MAPPING, which pmtap-run itself writes, before any sample that depends on it. A path follows. */
struct pt_mapping_report {
    pt_u64 time; /* 0 for what was there before the run */
    pt_u64 start, size, offset, inode;
    pt_u32 pid, parent;
    pt_u32 change, unused;
};

enum pt_branch_flag {
    PT_BRANCH_IS_TIMED = 1,
    PT_BRANCH_WAS_PREDICTED = 2, /* some CPUs set neither this nor the next */
    PT_BRANCH_WAS_MISPREDICTED = 4,
};

struct pt_branch_report {
    pt_u64 from, to;
    pt_u32 cycles, flags;
};

/* The way from one probe of `pmtap stall` to the next. The visits that stalled are also an edge of their own.
 */
struct pt_edge_key {
    pt_u32 from, to, is_stalled;
};

/* PT_RECORD_EDGE */
struct pt_edge_report {
    struct pt_edge_key key;
    pt_u32 unused;
    pt_u64 visits, calls;
    pt_s64 worst;       /* the cost of the most costly visit */
    pt_u64 destination; /* of an indirect call at `from`, on that visit */
};

/* PT_RECORD_EDGE_SUM: one event's count over all visits. It comes after its edge. */
struct pt_edge_sum_report {
    struct pt_edge_key key;
    pt_u32 event;
    pt_s64 sum;
};

/* PT_RECORD_CALL_TIMES: of all calls of the function at `address`. */
struct pt_call_times_report {
    pt_u64 address;
    pt_u64 wall_ns, cpu_ns, offcpu_ns;
};

#define PT_MAX_CODE_SIZE (128U << 10)

/* Each is answered by records that have its id. */
enum pt_query_kind {
    PT_QUERY_SYMBOL, /* one PT_RECORD_SYMBOL, or none if no symbol covers the address */
    PT_QUERY_CODE,   /* PT_RECORD_CODE for each piece in turn, as far as the memory can be read */
};

struct pt_query {
    pt_u64 address;
    pt_u64 size; /* of the code: at most PT_MAX_CODE_SIZE */
    pt_u32 kind, id;
};
