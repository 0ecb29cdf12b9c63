// SPDX-License-Identifier: GPL-2.0-only
/* A profile's paths, or the stacks of samples, as one kind of tree: for flame graphs and other tools'
 * formats. */
#pragma once

#include "base/table.h"
#include "results/samples.h"

struct tree_function {
    const char *label, *module; /* printable */
    size_t index;
};

struct tree_node {
    const struct tree_node *caller; /* NULL at the top */
    const struct tree_function *function;
    size_t index;
    uint64_t calls; /* or the samples in which it was the innermost */
    uint64_t *self; /* for each event */
};

struct call_tree {
    struct arena arena;
    string_vec events;
    bool is_sampled;
    VEC(struct tree_function *) functions;
    VEC(struct tree_node *) nodes; /* each after its caller */
    struct table by_label, by_place;
};

#define AUTO_CALL_TREE CLEANUP(call_tree_free)

/* The first functions are the profile's rows, in their order. */
struct call_tree call_tree_of_profile(const struct profile *profile);
/* Without stacks, each function stands alone. */
struct call_tree call_tree_of_samples(const struct samples *samples);
/* Finds the node of that function under that caller, or adds it. The label must be printable. */
struct tree_node *call_tree_node(struct call_tree *tree, const struct tree_node *caller, const char *label,
                                 const char *module);
void call_tree_free(struct call_tree *tree);
