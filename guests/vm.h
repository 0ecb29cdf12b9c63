// SPDX-License-Identifier: GPL-2.0-only
/* A throw-away guest: the view of its kernel, and commands run in fresh boots of it. */
#pragma once

#include "guests/session.h"
#include "options/options.h"
#include "target/target.h"

struct vm_request {
    const struct vm_settings *settings;
    const char *tree; /* boots the kernel built there; NULL for one of the guests */
    const char *data; /* holds the sources of the programs that run in a guest */
    unsigned verbosity;
};

struct vm_job {
    struct guest_command command;
    struct {
        const char *source, *destination;
    } files[2];     /* more to copy; one with no source is passed over */
    bool real_time; /* the guest's clock does not jump ahead while it idles */
};

struct vm;

/* Fetches the guest and builds its modules, if need be. The settings must outlive it. */
MUST_CHECK struct error *vm_open(const struct vm_request *request, struct vm **vm);
void vm_close(struct vm *vm);

/* Boots once to capture /proc and /sys, unless they are cached. The guest owns the target. */
MUST_CHECK struct error *vm_view(struct vm *vm, struct target **target);
/* Boots, runs the command and checks the kernel's health. The status is as waitpid() gives it. */
MUST_CHECK struct error *vm_run(struct vm *vm, const struct vm_job *job, int *status);
