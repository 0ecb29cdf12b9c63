// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tracepoints of our own, on which a callback's trap is calibrated. The kernel's way to a callback depends on
 * the number of arguments, so each has the prototype of those that it stands for. Context: process.
 */
#pragma once

#include "arch/arch.h"
#include "compat/tracepoint.h"
#include "kernel/calibrate.h"

struct pt_dummy_tracepoint {
    struct tracepoint *tracepoint;
    void (*fire)(void); /* between two marks */
};

/* The value then sits in a register until the tracepoint needs it, as most of the kernel's arguments do. */
#define PT_KEEP(variable) asm volatile("" : "+r"(variable))

/* Defines dummy_NAME, whose iterator is a function as the kernel's are. The rest of the arguments are the
 * statements that declare the tracepoint's. */
#define PT_DEFINE_DUMMY_TRACEPOINT(name, proto, args, ...)              \
    DECLARE_TRACE_EVENT(pmtap_##name, PARAMS(proto), PARAMS(args));     \
    noinline __noclone int __traceiter_pmtap_##name(void *data, proto); \
    DEFINE_TRACE(pmtap_##name, PARAMS(proto), PARAMS(args));            \
    static void fire_##name(void)                                       \
    {                                                                   \
        __VA_ARGS__;                                                    \
        pt_mark();                                                      \
        asm volatile(PT_ARCH_ITERATOR_PADDING);                         \
        trace_pmtap_##name(args);                                       \
        pt_mark();                                                      \
        barrier();                                                      \
    }                                                                   \
    static const struct pt_dummy_tracepoint dummy_##name = {&__tracepoint_pmtap_##name, fire_##name};

/* The trap that is calibrated is whichever the callback advances by. `subject` is an enum pt_mechanism. */
int pt_calibrate_callback(const struct pt_dummy_tracepoint *dummy, void *callback, void *data, u32 subject);
/* The same for two callbacks that share a trap: what comes before the first, and after the last. */
int pt_calibrate_callbacks(const struct pt_dummy_tracepoint *dummy, void *first, void *last, u32 subject);
