// SPDX-License-Identifier: GPL-2.0-only
/* Functions whose code is not where their name says. Each is called a known number of times. */
#include <string.h>

#define KEPT __attribute__((noipa))

static volatile int sum;

static KEPT void add_slowly(int n)
{
    sum += n;
}

static KEPT void add_quickly(int n)
{
    sum += 2 * n;
}

static volatile int wants_speed = 1;

static void (*choose_add(void))(int)
{
    return wants_speed ? add_quickly : add_slowly;
}

void add(int n) __attribute__((ifunc("choose_add")));

static void (*volatile hidden_choice)(int) = add_slowly;

static void (*choose_from_memory(void))(int)
{
    return wants_speed ? add_quickly : hidden_choice;
}

void add_either(int n) __attribute__((ifunc("choose_from_memory")));

static inline __attribute__((always_inline)) void never_called(int n)
{
    sum += n;
}

static inline __attribute__((always_inline)) void sometimes_called(int n)
{
    sum -= n;
}

KEPT void older_rust(void) __asm__("_ZN4shop3pay17h0123456789abcdefE");
KEPT void newer_rust(void) __asm__("_RNvCs1234_4shop6refund");

void older_rust(void)
{
    sum++;
}

void newer_rust(void)
{
    sum--;
}

/* As if the compiler had made a copy of a function for some of its callers. */
KEPT void copied(void);
KEPT void copied_for_some(void) __asm__("copied.constprop.0");

void copied(void)
{
    sum += 3;
}

void copied_for_some(void)
{
    sum += 4;
}

int main(int count, char **words)
{
    void (*volatile call)(int) = sometimes_called;
    size_t (*volatile length)(const char *) = strlen;
    for (int i = 0; i < 7; i++) {
        add(i);
        sum += (int)length(words[0]);
    }
    never_called(count + 10);
    sometimes_called(count + 20);
    never_called(count + 30);
    call(count + 40);
    copied();
    copied_for_some();
    copied_for_some();
    older_rust();
    newer_rust();
    newer_rust();
    return 0;
}
