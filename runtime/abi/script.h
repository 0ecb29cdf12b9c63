// SPDX-License-Identifier: GPL-2.0-only
/* All that generated code sees. Nothing here includes a kernel header, which is why a script compiles at
 * once. */
#pragma once

#include "abi/call.h"
#include "abi/embedded.h"
#include "abi/guru.h"
#include "abi/library.h"
#include "abi/regex.h"
#include "abi/sample.h"
#include "abi/shard.h"
#include "abi/stand_in.h"
#include "abi/syscalls.h"
#include "abi/tables.h"
#include "abi/text.h"
#include "abi/variables.h"

/*
 * Takes all of the handler's locks, until it ends. Generated code calls it just before the first statement
 * that needs one or has an effect, so a hit that an earlier test rejects takes none. False if the handler is
 * to end.
 */
bool pt_lock(struct pt_context *c);

/* Output. `format` is an index into the manifest's formats: the text is made in user space. */
void pt_print(struct pt_context *c, pt_u32 format, const struct pt_argument *arguments, pt_u32 count);
/*
 * Prints each row's keys, and then its value or its @count, @min, @max, @sum and @avg. `arguments` is room
 * for those. As generated code, this would take a quarter of the time that a short script takes to compile.
 */
void pt_print_rows(struct pt_context *c, pt_u32 where, struct pt_map *map, const struct pt_sort *sort,
                   pt_u32 format, struct pt_argument *arguments);
void pt_print_histogram(struct pt_context *c, const struct pt_stat *stat, const struct pt_stat_shape *shape);
void pt_warn(struct pt_context *c, const char *text);

/* This handler runs to its end; no other starts, but for the `end` probes. */
void pt_exit(struct pt_context *c);
/* Called, with the locks still held, by each handler that writes a global which the condition reads. */
void pt_condition_set(struct pt_context *c, pt_u32 condition, bool holds);

/* The current task. A string result has room for c->string_size bytes. */
void pt_execname(struct pt_context *c, char *out);
pt_s64 pt_pid(void);
pt_s64 pt_tid(void);
pt_s64 pt_ppid(void);
pt_s64 pt_uid(void);
pt_s64 pt_gid(void);
pt_s64 pt_euid(void);
pt_s64 pt_egid(void);
pt_s64 pt_cpu(void);
pt_s64 pt_target(void);
/* Whether the process is the target or descends from it. */
pt_s64 pt_in_target_set(pt_s64 pid);
/* Whether the run is about the current task: never one of pmtap's, and see PT_MEASURES_ONLY_TARGET. */
pt_s64 pt_selected(void);

pt_s64 pt_monotonic_ns(void);
pt_s64 pt_realtime_ns(void);
pt_s64 pt_jiffies(void);
pt_s64 pt_hz(void);
pt_s64 pt_get_cycles(void);

/* Fault-safe reads. A bad address is an error that `try` can catch. */
enum pt_address_space {
    PT_KERNEL_SPACE,
    PT_USER_SPACE,
};

/* gcc records no __user, but the two spaces share no address. A small one is a member of a null pointer. */
static inline enum pt_address_space pt_space_of(pt_s64 address)
{
    return address >= 0x10000 ? PT_USER_SPACE : PT_KERNEL_SPACE;
}

/* `size` is from 1 to 8. The result is not sign-extended. */
pt_s64 pt_read_number(struct pt_context *c, pt_u32 where, enum pt_address_space space, pt_s64 address,
                      pt_u32 size);

/* The same, for a size that a script chose. */
static inline pt_s64 pt_read_sized(struct pt_context *c, pt_u32 where, enum pt_address_space space,
                                   pt_s64 address, pt_s64 size)
{
    if (size == 1 || size == 2 || size == 4 || size == 8)
        return pt_read_number(c, where, space, address, (pt_u32)size);
    pt_fail_number(c, where, "a number has 1, 2, 4 or 8 bytes, not %d", size);
    return 0;
}

/* At most `limit` characters. */
void pt_read_string(struct pt_context *c, pt_u32 where, char *out, enum pt_address_space space,
                    pt_s64 address, pt_s64 limit);
/* Kernel memory for %m and %M. More than c->string_size bytes is an error. */
void pt_read_bytes(struct pt_context *c, pt_u32 where, char *out, pt_u32 space, pt_s64 address, pt_s64 size);

/* Counters. `event` is an index into the manifest's script_events. */
void pt_measure(struct pt_context *c);
void pt_measure_graph(struct pt_context *c);
void pt_measure_by_number(struct pt_context *c, pt_s64 key);
void pt_measure_by_string(struct pt_context *c, const char *key);
/* These stop the handler (PT_ABANDONED) where the event could not count, rather than give a false number. */
pt_s64 pt_delta(struct pt_context *c, pt_u32 event);
pt_s64 pt_self(struct pt_context *c, pt_u32 event);
pt_s64 pt_counter(struct pt_context *c, pt_u32 event);
/* Context: begin, end, error, or a timer whose handler has PT_WAITS. */
pt_s64 pt_total(struct pt_context *c, pt_u32 event);

/* A count times mantissa / 2^shift, to the nearest whole number. */
static inline pt_s64 pt_scaled(pt_s64 count, pt_s64 mantissa, pt_u32 shift)
{
    return (pt_s64)(((__int128)count * mantissa + ((__int128)1 << (shift - 1))) >> shift);
}

void pt_measure_print(struct pt_context *c);
void pt_measure_reset(struct pt_context *c);
