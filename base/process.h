// SPDX-License-Identifier: GPL-2.0-only
/* Child processes. None outlives its parent, even when that is killed with SIGKILL. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

#include <stdbool.h>
#include <sys/types.h>

/* A NULL-terminated argument vector that lasts until the end of the block. */
#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A descriptor of 0 leaves that stream as the parent has it. */
struct process_spec {
    const char *const *argv; /* the program is looked for in PATH */
    const char *folder;      /* NULL for the working folder */
    const char *variable;    /* one more for its environment, as "NAME=VALUE" */
    int input, output, errors;
    int shared[4];    /* more descriptors that stay open in the child, under the same numbers */
    int withheld;     /* a descriptor that not even a job's supervisor may keep open */
    bool is_alone;    /* it starts no process of its own, so as a job it needs no supervisor */
    bool own_group;   /* out of reach of the terminal's Ctrl-C */
    int death_signal; /* what the parent's end sends it; 0 for SIGKILL */
};

MUST_CHECK struct error *process_start(const struct process_spec *spec, pid_t *pid);
/* The status, as waitpid() gives it. */
int process_wait(pid_t pid);

/*
 * A process whose standard error, and standard output unless the spec directs it, are kept for its failure.
 * If the parent dies first, whatever the job has started dies too.
 */
struct job {
    pid_t pid; /* its supervisor's, if it has one */
    int log;
    const char *name;
};

MUST_CHECK struct error *job_start(const struct process_spec *spec, struct job *job);
/* Fails, with the end of what it printed, unless the status is 0. `log` may be NULL. */
MUST_CHECK struct error *job_finish(struct job *job, struct strbuf *log);

/* Instead of that, kills the job and all that it has started. */
void job_cancel(struct job *job);

/* One job, from start to finish. */
MUST_CHECK struct error *process_run(const struct process_spec *spec);
/* The same, appending its standard output to `output`. */
MUST_CHECK struct error *process_read(const struct process_spec *spec, struct strbuf *output);

/* The file that PATH gives for this program, or NULL. */
const char *program_find(struct arena *arena, const char *name);
/* Fails, naming the Debian packages, unless PATH has the program. */
MUST_CHECK struct error *program_require(const char *name, const char *packages);
unsigned processor_count(void);

/* Appends the words of a NULL-terminated vector. */
void argv_add(struct arena *arena, string_vec *argv, const char *const words[]);
/* Appends the start of a quiet make on every CPU. */
void argv_add_make(struct arena *arena, string_vec *argv);
/* Terminates the vector without counting the terminator, so that more words can follow. */
const char *const *argv_finish(struct arena *arena, string_vec *argv);

/* The first or the last lines of a text, without the final newline. */
char *text_head(const char *text, unsigned lines);
char *text_tail(const char *text, unsigned lines);
