// SPDX-License-Identifier: GPL-2.0-only
/* Each CPU's memory of answers that take long to find, such as a cgroup's row. It may forget. */
#pragma once

#include "kernel/cpu.h"

#include <linux/hash.h>

#define PT_MEMO_BITS 12

/* A topic is a site's row, or one of these. */
#define PT_IS_CGROUP_SELECTED 0xfffffffeU
#define PT_IS_FRAME_NAMED 0xfffffffdU

struct pt_question {
    u64 words[2];
    u32 topic;
};

struct pt_memo {
    u64 words[2];
    u32 topic_plus_1; /* 0 in an empty one */
    u32 answer;
};

/* Context: process. */
int pt_memos_create(void);

/* Context of the rest: any, with the CPU claimed. */

static __always_inline struct pt_memo *pt_memo_home(const struct pt_cpu *cpu, struct pt_question question)
{
    return &cpu->memos[hash_64(question.words[0] + question.words[1] + ((u64)question.topic << 32),
                               PT_MEMO_BITS)];
}

static __always_inline bool pt_memo_answers(const struct pt_memo *memo, struct pt_question question)
{
    return memo->words[0] == question.words[0] && memo->words[1] == question.words[1] &&
           memo->topic_plus_1 == question.topic + 1;
}

/* The one that has the answer, or else the one to keep it in. */
struct pt_memo *pt_memo_find(const struct pt_cpu *cpu, struct pt_question question);
/* Returns the answer. */
u32 pt_memo_keep(struct pt_memo *memo, struct pt_question question, u32 answer);
