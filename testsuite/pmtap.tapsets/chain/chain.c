// SPDX-License-Identifier: GPL-2.0-only
/* A known chain of calls with known arguments. Writing to /sys/module/chain/parameters/run runs it. */
#include <linux/atomic.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/signal.h>

struct chain_values {
    u8 numbers[8];
    char text[8];
    u16 utf16[4];
    u32 utf32[2];
    u8 address[16];
    struct k_sigaction action;
    long outer_depth, inner_depth; /* the kernel starts each system call at a random depth of the stack */
};
static_assert(offsetof(struct chain_values, outer_depth) == 80);

long chain_inner(struct chain_values *values, int negative, unsigned long wide);
long chain_tail(struct chain_values *values, int negative, unsigned long wide);
long chain_middle(struct chain_values *values);
long chain_outer(struct chain_values *values);

static struct chain_values known = {
    .numbers = {0xfe, 0xff, 0xff, 0xff, 1, 0, 0, 0},
    .text = "a\tb",
    .utf16 = {0xe9, 0xd83d, 0xde00},
    .utf32 = {0x20ac},
    .address = {0x20, 0x01, 0x0d, 0xb8, [15] = 1},
    .action.sa = {.sa_handler = SIG_IGN, .sa_flags = SA_RESTART | SA_SIGINFO},
};

#define OPAQUE __attribute__((noipa))
#define STACK_DEPTH ((unsigned long)task_stack_page(current) + THREAD_SIZE - current_stack_pointer)

OPAQUE long chain_inner(struct chain_values *values, int negative, unsigned long wide)
{
    values->inner_depth = STACK_DEPTH;
    return negative;
}

/* It jumps, and so is not on the stack. */
OPAQUE long chain_tail(struct chain_values *values, int negative, unsigned long wide)
{
    return chain_inner(values, negative, wide);
}

OPAQUE long chain_middle(struct chain_values *values)
{
    return chain_tail(values, -2, 0x100000003) + 1;
}

OPAQUE long chain_outer(struct chain_values *values)
{
    values->outer_depth = STACK_DEPTH;
    return chain_middle(values) + 1;
}

static int chain_run(const char *text, const struct kernel_param *parameter)
{
    return chain_outer(&known) ? -EINVAL : 0;
}

static const struct kernel_param_ops operations = {.set = chain_run};
module_param_cb(run, &operations, NULL, 0200);

MODULE_DESCRIPTION("A chain of calls, for pmtap's tests");
MODULE_LICENSE("GPL");
