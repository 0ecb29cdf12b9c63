// SPDX-License-Identifier: GPL-2.0-only
/* Reaches `end` by known chains of calls, for building without frame pointers. */
#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

/* The child never touches its page. */
static volatile struct __attribute__((aligned(4096))) {
    int number;
} inherited;

KEPT int end(int chain)
{
    munmap(mmap(NULL, 77777, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 77777);
    return chain + 100;
}

KEPT int compare(const void *a, const void *b)
{
    end(1); /* the call */
    return *(const int *)a - *(const int *)b;
}

KEPT void sort(void)
{
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof(*pair), compare);
}

/* Its frame is found from a register that it saves. */
KEPT void grow(size_t size)
{
    volatile char *room = alloca(size);
    room[0] = (char)end(2);
}

KEPT void descend(int depth) /* NOLINT(misc-no-recursion) */
{
    if (depth)
        descend(depth - 1);
    else
        end(3);
    GOES_ON();
}

KEPT void *in_thread(void *unused)
{
    end(4);
    return unused;
}

KEPT __attribute__((noreturn)) void leave(void)
{
    end(5);
    _exit(0);
}

/* Its last instruction is a call. */
KEPT void in_child(void)
{
    leave();
}

KEPT void through_plugin(void)
{
    void (*call)(int (*)(int), int) = dlsym(dlopen("./plugin", RTLD_NOW), "plugin_call");
    call(end, 6);
    GOES_ON();
}

int main(void)
{
    pthread_t thread;
    sort();
    grow(40000);
    descend(300);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    inherited.number = 4242;
    if (!fork())
        in_child();
    wait(NULL);
    through_plugin();
    return 0;
}
