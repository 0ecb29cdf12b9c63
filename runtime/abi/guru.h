// SPDX-License-Identifier: GPL-2.0-only
/* What changes the kernel. The translator lets a script reach these only under -g. */
#pragma once

#include "abi/context.h"

/* Each function that stores a value returns it. A fault is an error that `try` can catch. */

/* `count` bits, which start `first` bits into the byte at the address and lie within 8 bytes. */
pt_s64 pt_write_bits(struct pt_context *c, pt_u32 where, pt_u32 space, pt_s64 address, pt_s64 first,
                     pt_s64 count, pt_s64 value);
/* At most `limit` bytes of the text, and a NUL. */
void pt_write_string(struct pt_context *c, pt_u32 where, pt_u32 space, pt_s64 address, pt_s64 limit,
                     const char *text);
/* The register has DWARF's number. The probed code goes on with the new value. */
pt_s64 pt_set_register(struct pt_context *c, pt_u32 where, pt_s64 number, pt_s64 value);
/* An argument, from 0, at a system call's entry; or PT_SYSCALL_RESULT at its return. */
pt_s64 pt_set_syscall_value(struct pt_context *c, pt_u32 where, pt_s64 index, pt_s64 value);
/* At a netfilter hook. */
pt_s64 pt_set_verdict(struct pt_context *c, pt_u32 where, pt_s64 verdict);
/* From 1, as pt_argument counts. */
void pt_set_argument(struct pt_context *c, pt_u32 where, pt_s64 number, pt_s64 value);

void pt_delay(pt_s64 count, pt_s64 microseconds_each);
void pt_raise(struct pt_context *c, pt_u32 where, pt_s64 number);
void pt_panic(const char *message);
void pt_printk(struct pt_context *c, pt_u32 where, pt_s64 level, const char *message);
void pt_trace_line(const char *line);
void pt_dump_stack(void);
