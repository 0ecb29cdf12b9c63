// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a script's embedded C is written against, under SystemTap's names. The file that the translator writes
 * defines MAXSTRINGLEN before it includes this, and STAP_ARG_*, STAP_RETVALUE and STAP_RETURN around each
 * piece.
 */
#pragma once

#include "abi/script.h"
#include "kernel/foreign_memory.h"

#include <linux/compat.h>
#include <linux/ctype.h>
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/hardirq.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>
#include <linux/utsname.h>
#include <linux/version.h>

#define STAP_VERSION(major, minor) (((major) << 8) + (minor))

/* One run of one piece. */
struct pt_embedded {
    struct pt_context *context;
    void *result;
    const union pt_key *variables;
    char *text;
    u32 where, text_format;

    /* The members of SystemTap's CONTEXT that scripts use. */
    const char *last_error, *probe_point, *probe_name;
    struct pt_regs *kregs, *uregs;
    char error_buffer[160];
};

#define CONTEXT pt_embedded

static inline void pt_embedded_start(struct pt_embedded *run)
{
    const struct pt_context *c = run->context;
    struct pt_regs *registers = c->registers;

    run->probe_point = c->step->pp ?: "";
    run->probe_name = c->step->pn ?: "";
    *(registers && user_mode(registers) ? &run->uregs : &run->kregs) = registers;
}

#define PT_DEFINE_EMBEDDED(name, body)                                                                     \
    pt_embedded_code name;                                                                                 \
    void name(struct pt_context *c, pt_u32 where, void *result, const union pt_key *variables, char *text, \
              pt_u32 text_format)                                                                          \
    {                                                                                                      \
        struct pt_embedded run = {c, result, variables, text, where, text_format};                         \
                                                                                                           \
        pt_embedded_start(&run);                                                                           \
        body(&run);                                                                                        \
        if (run.last_error)                                                                                \
            pt_fail(c, where, run.last_error);                                                             \
    }

#define PT_INVOCATION ((struct pt_invocation *)CONTEXT->result)
#define PT_VARIABLE(index) ((void *)CONTEXT->variables[index].string)
#define PT_AS_NUMBER(address) (*(int64_t *)(address))
#define PT_AS_STRING(address) (*(char(*)[MAXSTRINGLEN])(address))
#define PT_COPY_STRING(to, from) pt_string_copy(CONTEXT->context, CONTEXT->where, to, (from) ?: "")

/* A result that nothing gives a type is a number. */
#define PT_REFUSE_TEXT(value)                                                  \
    _Static_assert(_Generic(value, char * : 0, const char * : 0, default : 1), \
                   "declare this function as NAME:string, or as NAME:long")

/* A string that C made may end anywhere, and a key is read in whole words. */
#define PT_STRING_KEY(room, text)                    \
    {                                                \
        .string = (PT_COPY_STRING(room, text), room) \
    }

static inline const char *pt_embedded_format(struct pt_embedded *run, const char *format, va_list values)
{
    if (vsnprintf(run->text, MAXSTRINGLEN, format, values) >= MAXSTRINGLEN)
        pt_string_note_cut(run->context, run->where);
    return run->text;
}

#define PT_DEFINE_FORMATTER(name, action)                                                    \
    static inline __printf(2, 3) void name(struct pt_embedded *run, const char *format, ...) \
    {                                                                                        \
        const char *text;                                                                    \
        va_list values;                                                                      \
                                                                                             \
        va_start(values, format);                                                            \
        text = pt_embedded_format(run, format, values);                                      \
        va_end(values);                                                                      \
        action;                                                                              \
    }

PT_DEFINE_FORMATTER(pt_embedded_print, pt_print(run->context, run->text_format,
                                                &(struct pt_argument)PT_STRING_ARGUMENT(text), 1))
PT_DEFINE_FORMATTER(pt_embedded_warn, pt_warn(run->context, text))
PT_DEFINE_FORMATTER(pt_embedded_fail, pt_fail(run->context, run->where, text))

#define STAP_PRINTF(...) pt_embedded_print(CONTEXT, __VA_ARGS__)
#define _stp_printf STAP_PRINTF
#define _stp_warn(...) pt_embedded_warn(CONTEXT, __VA_ARGS__)
#define _stp_error(...) pt_embedded_fail(CONTEXT, __VA_ARGS__)
#define _stp_exit() pt_exit(CONTEXT->context)

#define STAP_ERROR(...)          \
    do {                         \
        _stp_error(__VA_ARGS__); \
        goto out;                \
    } while (0)

#define STAP_NEXT                     \
    do {                              \
        PT_INVOCATION->passed = true; \
        goto out;                     \
    } while (0)

/* Linux 6.8 dropped strlcpy, which SystemTap's manual uses for every string result. */
static inline size_t pt_strlcpy(char *to, const char *from, size_t size)
{
    return snprintf(to, size, "%s", from);
}

#undef strlcpy
#define strlcpy pt_strlcpy

/* Fault-safe reads and writes. A fault is the script's error, and jumps to CATCH_DEREF_FAULT() or to the end.
 */

static inline bool pt_embedded_faults(struct pt_embedded *run, int error, const char *action, u64 address)
{
    if (error) {
        snprintf(run->error_buffer, sizeof(run->error_buffer), "%s fault at 0x%llx", action, address);
        run->last_error = run->error_buffer;
    }
    return error;
}

/* With no `out`, it only tries the memory. A string ends at its NUL, or gets one in its last byte. */
static inline int pt_embedded_copy(char *out, enum pt_address_space space, u64 address, size_t size,
                                   bool is_string)
{
    for (size_t i = 0; i < size; i++) {
        char byte = 0;
        const int error = is_string && i + 1 == size ? 0 : pt_read_foreign(&byte, space, address + i, 1);

        if (out)
            out[i] = byte;
        if (error || (is_string && !byte))
            return error;
    }
    return 0;
}

static inline size_t pt_number_size(size_t size)
{
    return min(size, sizeof(long));
}

#define PT_ACCESS(action, address, operation)                           \
    ({                                                                  \
        const u64 pt_address = (unsigned long)(address);                \
        if (pt_embedded_faults(CONTEXT, operation, action, pt_address)) \
            goto deref_fault;                                           \
    })

#define PT_DEREF(space, size, address)                                                                   \
    ({                                                                                                   \
        long pt_value = 0;                                                                               \
        PT_ACCESS("read", address, pt_read_foreign(&pt_value, space, pt_address, pt_number_size(size))); \
        pt_value;                                                                                        \
    })

#define PT_STORE(space, size, address, value)                                                               \
    ({                                                                                                      \
        const long pt_stored = (long)(value);                                                               \
        PT_ACCESS("write", address, pt_write_foreign(space, pt_address, &pt_stored, pt_number_size(size))); \
    })

#define PT_DEREF_BYTES(space, out, address, size, is_string)                                      \
    ({                                                                                            \
        void *pt_out = (out);                                                                     \
        PT_ACCESS("read", address, pt_embedded_copy(pt_out, space, pt_address, size, is_string)); \
        (char *)pt_out;                                                                           \
    })

#define kderef(size, address) PT_DEREF(PT_KERNEL_SPACE, size, address)
#define uderef(size, address) PT_DEREF(PT_USER_SPACE, size, address)
#define store_kderef(size, address, value) PT_STORE(PT_KERNEL_SPACE, size, address, value)
#define store_uderef(size, address, value) PT_STORE(PT_USER_SPACE, size, address, value)
#define kread(pointer) ((typeof(*(pointer)))kderef(sizeof(*(pointer)), pointer))
#define uread(pointer) ((typeof(*(pointer)))uderef(sizeof(*(pointer)), pointer))
#define kwrite(pointer, value) store_kderef(sizeof(*(pointer)), pointer, value)
#define uwrite(pointer, value) store_uderef(sizeof(*(pointer)), pointer, value)
#define kderef_buffer(out, address, size) PT_DEREF_BYTES(PT_KERNEL_SPACE, out, address, size, false)
#define uderef_buffer(out, address, size) PT_DEREF_BYTES(PT_USER_SPACE, out, address, size, false)
#define kderef_string(out, address, size) PT_DEREF_BYTES(PT_KERNEL_SPACE, out, address, size, true)
#define uderef_string(out, address, size) PT_DEREF_BYTES(PT_USER_SPACE, out, address, size, true)

#define CATCH_DEREF_FAULT() \
    do {                    \
    deref_fault:;           \
    } while (0)
