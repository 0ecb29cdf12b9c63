// SPDX-License-Identifier: GPL-2.0-only
/* What the script library is built on, beyond the language. `out` is as in abi/text.h, but no argument. */
#pragma once

#include "abi/context.h"

/* How many bytes at the start of `text` are in `set`, or with `inside` 0, are not. */
pt_s64 pt_string_span(const char *text, const char *set, pt_s64 inside);
/*
 * The text with C's escapes, in at most `room` bytes; 0 is as many as a string holds. When a quoted text does
 * not fit, "..." follows its closing quote.
 */
void pt_escape(struct pt_context *c, char *out, const char *text, pt_s64 room, pt_s64 quoted);

/* The library's scripts have these numbers. */
enum pt_quote_kind {
    PT_QUOTE_BYTES,
    PT_QUOTE_TEXT,        /* ends at a NUL, and shows a character of UTF-8 by its number */
    PT_QUOTE_BYTE_STRING, /* ends at a NUL */
};

/* The same, quoted, for at most `size` bytes of memory. */
void pt_quote_memory(struct pt_context *c, pt_u32 where, char *out, pt_u32 space, pt_s64 address, pt_s64 size,
                     pt_s64 room, pt_s64 kind);

/* A value as text. library/describe.c and library/constants.c have the kinds; a buffer's size is `size`. */
void pt_describe(struct pt_context *c, pt_u32 where, char *out, const char *kind, pt_s64 value, pt_s64 size);
/* The value of that kind's constant of this name, or -1. */
pt_s64 pt_constant_value(const char *kind, const char *name);

/* What pmtap-run's command line gave the global of this index, if anything. */
pt_s64 pt_preset_number(pt_u32 global, pt_s64 otherwise);
void pt_preset_string(struct pt_context *c, pt_u32 where, pt_u32 global, char *out);

/* Ends the run, and this handler with it. */
void pt_abort(struct pt_context *c);
/* Has pmtap-run start a shell command. */
void pt_system(struct pt_context *c, const char *command);
/* Has it go on to the next file of output. */
void pt_switch_file(struct pt_context *c);
pt_s64 pt_random(void);
pt_s64 pt_zone_seconds_west(void);
const char *pt_zone_name(void);
const char *pt_module_name(void);
pt_s64 pt_runner_pid(void);
pt_s64 pt_runner_uid(void);
pt_s64 pt_page_size(void);
/* As the kernel keeps it, with 11 bits of fraction. `index` is from 0 to 2. */
pt_s64 pt_load_average(pt_s64 index);

/* The task with this thread id, or 0. Nothing holds it, so it is only for fault-safe reads. */
pt_s64 pt_find_task(pt_s64 tid);
pt_s64 pt_task_is_32_bit(void);
pt_s64 pt_user_address(void);
/* By DWARF's number, as it was when the current task left user space. */
pt_s64 pt_user_register(struct pt_context *c, pt_u32 where, pt_s64 number);
/* The NUMA node of the memory at an address of the kernel's or of the current task's. */
pt_s64 pt_node_of(struct pt_context *c, pt_u32 where, pt_s64 address);
pt_s64 pt_in_user_mode(struct pt_context *c);
pt_s64 pt_stack_size(void);
/* Bytes in use on the current task's own stack; an error on an interrupt's. */
pt_s64 pt_stack_used(struct pt_context *c, pt_u32 where);

/* For `pmtap stall`. Context: a probe inside a function, or at a return. */
pt_s64 pt_open_calls(struct pt_context *c);
/* A number that no other call has. At the return of the outermost, it is still that call's. */
pt_s64 pt_outermost_call(struct pt_context *c);
/* Corrected as a call's cost is. Only a difference within one outermost call has a meaning. */
pt_s64 pt_task_count(struct pt_context *c, pt_u32 event);
/* Each sends the record of its name in abi/analysis.h. Context: `end` or `error`, which lose none. */
void pt_send_edge(struct pt_context *c, pt_s64 from, pt_s64 to, pt_s64 is_stalled, pt_s64 visits,
                  pt_s64 calls, pt_s64 worst, pt_s64 destination);
void pt_send_edge_sum(struct pt_context *c, pt_s64 from, pt_s64 to, pt_s64 is_stalled, pt_s64 event,
                      pt_s64 sum);
void pt_send_call_times(struct pt_context *c, pt_s64 address, pt_s64 wall_ns, pt_s64 cpu_ns,
                        pt_s64 offcpu_ns);
void pt_send_probe_address(struct pt_context *c, pt_s64 address);

#define PT_MAX_STACK_DEPTH 64

/* Walks the kernel's stack from the probe point, and returns its depth. */
pt_s64 pt_stack_take(struct pt_context *c);
/* From the latest walk; 0 past its end. */
pt_s64 pt_stack_address(struct pt_context *c, pt_s64 level);
/* "name+0x4/0x10", with " [module]" outside vmlinux; or the address in hex. */
void pt_symbol(struct pt_context *c, pt_u32 where, char *out, pt_s64 address);
