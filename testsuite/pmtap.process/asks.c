// SPDX-License-Identifier: GPL-2.0-only
/* With -DCOPY=NAME, a library that has a function of that name. Otherwise a program that prints the name in
 * the copy that it was given, and waits for the end of its input. */
#include <stdio.h>

const char *ask(void);

#ifdef COPY
const char *COPY(void);

const char *COPY(void)
{
    return __func__;
}

const char *ask(void)
{
    return COPY();
}
#else
int main(void)
{
    return puts(ask()) < 0 || fflush(stdout) || getchar() != EOF;
}
#endif
