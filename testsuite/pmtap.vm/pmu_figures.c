// SPDX-License-Identifier: GPL-2.0-only
/* Counts and samples code of known length through perf_event_open(2) on x86-64, and prints "NAME FIGURE"
 * lines. */
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    RING_PAGES = 16,
    TRIES = 9, /* the least of these has met no interrupt */
    SAMPLE_PERIOD = 100003,
};

enum mode {
    USER = 1,
    KERNEL = 2,
};

struct event {
    int fd;
    volatile struct perf_event_mmap_page *page;
};

/* 2n + 1 instructions. */
void loop(uint64_t n);
extern const char loop_end[];
__asm__(".text; loop: dec %rdi; jnz loop; ret; loop_end:");

static struct event open_event(uint64_t config, enum mode modes, uint64_t period, pid_t pid)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof(attributes),
        .config = config,
        .sample_period = period,
        .sample_type = PERF_SAMPLE_IP,
        .exclude_user = !(modes & USER),
        .exclude_kernel = !(modes & KERNEL),
    };
    int fd = (int)syscall(SYS_perf_event_open, &attributes, pid, 0, -1, 0);
    void *page = mmap(NULL, (size_t)(1 + RING_PAGES) * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (fd < 0 || page == MAP_FAILED)
        err(1, "cannot open event %" PRIu64, config);
    return (struct event){fd, page};
}

static void close_event(struct event event)
{
    munmap((void *)event.page, (size_t)(1 + RING_PAGES) * PAGE);
    close(event.fd);
}

static uint64_t read_event(struct event event)
{
    uint64_t count;
    if (read(event.fd, &count, sizeof(count)) != sizeof(count))
        err(1, "cannot read an event");
    return count;
}

static __attribute__((noinline)) uint64_t least_cost(struct event event, void (*work)(uint64_t), uint64_t n)
{
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start = read_event(event);
        work(n);
        uint64_t cost = read_event(event) - start;
        least = cost < least ? cost : least;
    }
    return least;
}

/* What the work adds when n goes from 1 to 1001. */
static void print_growth(const char *name, uint64_t config, enum mode modes, void (*work)(uint64_t))
{
    struct event event = open_event(config, modes, 0, 0);
    printf("%s %" PRIu64 "\n", name, least_cost(event, work, 1001) - least_cost(event, work, 1));
    close_event(event);
}

/* Calls getppid() n times, with four instructions in user mode for each. */
void enter_kernel(uint64_t n);
__asm__(".text; enter_kernel: mov $110, %eax; syscall; dec %rdi; jnz enter_kernel; ret");

/* After the first reading come a move, the code between, and the second reading. */
#define COUNT_AROUND(code, number, result)                                                       \
    __asm__ volatile("mov %k1, %%ecx; rdpmc; mov %%eax, %%esi;" code "; rdpmc; sub %%esi, %%eax" \
                     : "=&a"(result)                                                             \
                     : "b"(number)                                                               \
                     : "rcx", "rdx", "rsi", "rdi", "memory")

char filled[PAGE];

static void print_direct_readings(void)
{
    struct event event = open_event(PERF_COUNT_HW_INSTRUCTIONS, USER, 0, 0);
    uint32_t number = event.page->index - 1, count;
    COUNT_AROUND(".rept 10; nop; .endr", number, count);
    printf("ten-nops %" PRIu32 "\n", count);
    /* The page is not mapped yet, so the instruction also faults and starts again. */
    COUNT_AROUND("lea filled(%%rip), %%rdi; mov $4096, %%ecx; rep stosb; mov %%ebx, %%ecx", number, count);
    printf("string %" PRIu32 "\n", count);
    close_event(event);
}

/* Of two such events, at most one is on a fixed counter. Each starts its period short of 2^48. */
static void print_long_periods(void)
{
    struct event events[2];
    for (int i = 0; i < 2; i++)
        events[i] = open_event(PERF_COUNT_HW_INSTRUCTIONS, USER, UINT64_C(1) << 40, 0);
    for (int i = 0; i < 2; i++) {
        uint64_t left = (UINT64_C(1) << 48) - __builtin_ia32_rdpmc((int)events[i].page->index - 1);
        printf("period-bits-%d %d\n", i, 64 - __builtin_clzll(left));
    }
    for (int i = 0; i < 2; i++)
        close_event(events[i]);
}

static void print_samples(const char *name, uint64_t config)
{
    struct event event = open_event(config, USER, SAMPLE_PERIOD, 0);
    loop(100 * SAMPLE_PERIOD / 2 + 500);
    ioctl(event.fd, PERF_EVENT_IOC_DISABLE, 0);
    unsigned in_loop = 0;
    const char *ring = (const char *)event.page + PAGE;
    for (uint64_t at = 0; at < event.page->data_head;) {
        const struct {
            struct perf_event_header header;
            uintptr_t ip;
        } *record = (const void *)(ring + at);
        in_loop += record->header.type == PERF_RECORD_SAMPLE && record->ip >= (uintptr_t)loop &&
                   record->ip < (uintptr_t)loop_end;
        at += record->header.size;
    }
    printf("%s %u\n", name, in_loop);
    close_event(event);
}

static void print_idle_cycles(void)
{
    struct event event = open_event(PERF_COUNT_HW_CPU_CYCLES, USER | KERNEL, 0, -1);
    sleep(1);
    printf("idle-cycles %" PRIu64 "\n", read_event(event));
    close_event(event);
}

int main(void)
{
    print_growth("loop", PERF_COUNT_HW_INSTRUCTIONS, USER | KERNEL, loop);
    print_growth("loop-user", PERF_COUNT_HW_INSTRUCTIONS, USER, loop);
    print_growth("loop-kernel", PERF_COUNT_HW_INSTRUCTIONS, KERNEL, loop);
    print_growth("loop-cycles", PERF_COUNT_HW_CPU_CYCLES, USER | KERNEL, loop);
    print_growth("calls", PERF_COUNT_HW_INSTRUCTIONS, USER | KERNEL, enter_kernel);
    print_growth("calls-user", PERF_COUNT_HW_INSTRUCTIONS, USER, enter_kernel);
    print_growth("calls-kernel", PERF_COUNT_HW_INSTRUCTIONS, KERNEL, enter_kernel);
    print_direct_readings();
    print_long_periods();
    print_samples("instruction-samples", PERF_COUNT_HW_INSTRUCTIONS);
    print_samples("cycle-samples", PERF_COUNT_HW_CPU_CYCLES);
    print_idle_cycles();
    return 0;
}
