// SPDX-License-Identifier: GPL-2.0-only
#include "base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *or_die(void *memory)
{
    if (!memory) {
        fputs("pmtap: error: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

enum {
    HUGE_PAGE = 2 << 20
};

/* Faulting in a kernel's symbol table page by page takes longer than parsing it. */
static void *with_huge_pages(void *memory, size_t size)
{
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

void *xmalloc(size_t size)
{
    const size_t whole_pages = (size + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
    if (!whole_pages)
        return or_die(malloc(size ? size : 1));
    size = size > whole_pages ? size : whole_pages;
    void *memory = NULL;
    return with_huge_pages(or_die(posix_memalign(&memory, HUGE_PAGE, size) == 0 ? memory : NULL), size);
}

void *xcalloc(size_t count, size_t size)
{
    return with_huge_pages(or_die(calloc(count ? count : 1, size ? size : 1)), count * size);
}

void *xreallocarray(void *old, size_t count, size_t size)
{
    return or_die(reallocarray(old, count ? count : 1, size ? size : 1));
}

char *xstrdup(const char *text)
{
    return or_die(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return or_die(strndup(text, length));
}

char *xvasprintf(const char *format, va_list args)
{
    char *text;
    return or_die(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    return text;
}

void cleanup_free(void *address_of_pointer)
{
    free(*(void **)address_of_pointer);
}

void cleanup_close(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}
