// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/memo.h"

#include "kernel/memory.h"

#define MEMO_TRIES 8

int pt_memos_create(void)
{
    u32 number;

    if (!pt_has_details())
        return 0;
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        cpu->memos = pt_reserve_on((BIT(PT_MEMO_BITS) + MEMO_TRIES) * sizeof(*cpu->memos), cpu->worker.node);
        cpu->text = pt_reserve_on(PT_TEXT_ROOM, cpu->worker.node);
        if (!cpu->memos || !cpu->text)
            return -ENOMEM;
    }
    return 0;
}

struct pt_memo *pt_memo_find(const struct pt_cpu *cpu, struct pt_question question)
{
    struct pt_memo *home = pt_memo_home(cpu, question);

    for (struct pt_memo *memo = home; memo < home + MEMO_TRIES; memo++)
        if (pt_memo_answers(memo, question) || !memo->topic_plus_1)
            return memo;
    return home;
}

u32 pt_memo_keep(struct pt_memo *memo, struct pt_question question, u32 answer)
{
    *memo = (struct pt_memo){{question.words[0], question.words[1]}, question.topic + 1, answer};
    return answer;
}
