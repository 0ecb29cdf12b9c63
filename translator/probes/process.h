// SPDX-License-Identifier: GPL-2.0-only
/* Probes in programs and libraries. process.c has the points, and process_files.c the places that they lead
 * to. */
#pragma once

#include "probes/variables.h"
#include "target/program_image.h"
#include "target/programs.h"

struct process_file {
    struct program_file file;
    struct program_image image;
    bool tried_debug_file;
};

/* Which processes a point is for. */
struct process_scope {
    const char *program; /* for a library: the only one that it is probed in; may be NULL */
    uint32_t pid;
};

/* Read once. NULL, with the reason in `problem`, if it cannot be probed. */
struct process_file *process_file_open(struct probe_resolver *resolver, struct program_file file,
                                       const char **problem);
/* For a stripped file: takes the symbols of its debug file, if there is one. */
void process_file_add_symbols(struct probe_resolver *resolver, struct process_file *file,
                              enum dwarf_need need);

/* Whether a call enters it, and not only a jump from the rest of its function. */
bool function_is_entry(const struct program_function *function);

/* Fills in a site whose `place` is set. False if the file has no code there. */
bool process_site_place(struct probe_resolver *resolver, struct site *site, const struct process_file *file,
                        struct process_scope scope, uint64_t address);
bool process_site_at_function(struct probe_resolver *resolver, struct site *site,
                              const struct process_file *file, struct process_scope scope,
                              const struct program_function *function);

/* Adds a site at each function of the same file whose return can be probed, and returns how many others it
 * has. */
uint32_t process_every_function(struct probe_resolver *resolver, const struct site *model, site_vec *sites);
/* A site at that function, for the same processes as the model's. NULL if the file has no code there. */
struct site *process_site_like(struct probe_resolver *resolver, const struct site *model,
                               const struct process_file *file, const struct program_function *function);
/* The program that the point names, or else that of -c. */
bool process_main_program(struct probe_resolver *resolver, const struct site *model,
                          struct program_file *file);
/* Adds a site where each of those processes starts. */
void process_starts(struct probe_resolver *resolver, const struct site *model, site_vec *sites);

void process_miss_file(struct probe_resolver *resolver, struct span span, const char *written);

/* process_tables.c */
enum program_part {
    PROGRAM_FRAMES = 1,
    PROGRAM_LINES = 2,
};

/* Its number, from 1, among the resolver's programs. */
uint32_t process_number_program(struct probe_resolver *resolver, const char *path);
/* Makes the functions' table and these others, for a file and its libraries. False if it is no program. */
bool process_describe(struct probe_resolver *resolver, const char *written, unsigned parts);

/* process_variables.c */
void process_read_frame(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame);
