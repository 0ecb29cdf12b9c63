// SPDX-License-Identifier: GPL-2.0-only
/* Reading the parameter "seen" makes each call once, and shows what the callees and their caller then saw. */
#include <linux/module.h>

#define CALLED __attribute__((noipa))

struct patched_point {
    short x, y;
};

struct patched_record {
    long wide;
    unsigned int low : 3;
    int middle : 5;
    unsigned int high : 10;
    bool flag;
    char text[8];
    short row[3];
};

static int patched_level;
static const long patched_fixed = 9;

static CALLED int patched_sum(int left, long right)
{
    return left + right;
}

static CALLED int patched_status(void)
{
    return -EPERM;
}

/* The last is on the stack on both architectures. */
static CALLED long patched_many(long a, long b, long c, long d, long e, long f, long g, long h, long last)
{
    return a + last;
}

static CALLED int patched_by_value(struct patched_point point)
{
    return 100 * point.x + point.y;
}

static CALLED void patched_visit(struct patched_record *record, const long *fixed)
{
}

static int show(char *out, const struct kernel_param *parameter)
{
    struct patched_record record = {10, 1, 2, 3, false, "old", {4, 5, 6}};
    const int sum = patched_sum(1, 2), status = patched_status(),
              point = patched_by_value((struct patched_point){3, 4});
    const long many = patched_many(1, 2, 3, 4, 5, 6, 7, 8, 9);

    WRITE_ONCE(patched_level, 1);
    patched_visit(&record, &patched_fixed);
    return sprintf(out, "sum %d status %d many %ld point %d\nlevel %d record %ld %u %d %u %d %s %d %d %d\n",
                   sum, status, many, point, READ_ONCE(patched_level), record.wide, record.low, record.middle,
                   record.high, record.flag, record.text, record.row[0], record.row[1], record.row[2]);
}

module_param_call(seen, NULL, show, NULL, 0400);
MODULE_DESCRIPTION("Calls for pmtap's tests to change");
MODULE_LICENSE("GPL");
