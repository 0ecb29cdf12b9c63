// SPDX-License-Identifier: GPL-2.0-only
/* One QEMU process. It dies with pmtap, and the terminal's signals do not reach it. */
#pragma once

#include "base/digest.h"
#include "guests/boot_files.h"
#include "guests/guests.h"

#include <sys/types.h>

struct qemu_config {
    const struct platform *platform;
    struct boot_files files;
    const char *cpu; /* the model, with its properties */
    unsigned cpus;
    unsigned cpi;      /* 0 runs the CPUs in parallel, without counting instructions */
    bool real_time;    /* an idle guest waits for its next timer, and does not jump to it */
    bool verbose;      /* the kernel prints all its messages */
    const char *state; /* starts from this saved state; NULL boots */
    bool state_by_name;
};

struct qemu {
    pid_t pid;
    int port;    /* the agent's */
    int console; /* the kernel's, and QEMU's own messages */
    int monitor;
    const char *parallel_program; /* NULL unless its CPUs run in parallel */
};

/* Adds which QEMU is on the PATH. */
void qemu_digest_program(const struct platform *platform, struct digest *digest);
/* Whether this QEMU takes a saved state as "file:", and not as "fd:". It runs the program to find out. */
bool qemu_takes_state_by_name(const struct platform *platform);
/* All that a saved state depends on. */
struct digest qemu_digest(const struct qemu_config *config);

MUST_CHECK struct error *qemu_start(const struct qemu_config *config, struct qemu *qemu);
void qemu_stop(struct qemu *qemu);

/* Adds a hint where QEMU itself may be the cause. */
struct error *qemu_explain_crash(const struct qemu *qemu, struct error *error);
