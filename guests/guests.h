// SPDX-License-Identifier: GPL-2.0-only
/* The guests, and how QEMU runs each architecture. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

struct platform {
    const char *arch;
    const char *qemu, *qemu_package;
    const char *machine;
    const char *default_model;
    const char *cpu_properties; /* follow the name of any model */
    const char *unfit_models;   /* an extended glob of those that have 32 bits, or need KVM */
    const char *kernel_options;
    /* While instructions are counted: another machine, or NULL; and more options. */
    const char *counting_machine, *counting_options;
    bool counts_on_many_cpus;
    const char *tree_image;      /* the kernel, in a build tree */
    const char *const *required; /* configuration options, ended by NULL */
};

/* A release before Debian 12, whose kernel needs a compiler that Debian 12 lacks. */
struct debian_release {
    const char *codename;
    const char *gcc; /* its major version */
};

struct guest {
    const char *name;
    const char *arch;
    const char *series;                 /* such as "6.12"; NULL for the newest that apt offers */
    const char *flavour;                /* as Debian's package names have it before the architecture */
    const struct debian_release *older; /* NULL for one that Debian 12 has */
};

const struct platform *platform_of(const char *arch);

/* Visits every guest, starting from NULL. */
const struct guest *guest_next(const struct guest *previous);
/* "" is the default guest. */
MUST_CHECK struct error *guest_find(const char *name, const struct guest **guest);
