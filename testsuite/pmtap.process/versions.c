// SPDX-License-Identifier: GPL-2.0-only
/* With -DLIBRARY, two versions of `edition`. Otherwise a program that calls the old one twice and the new one
 * three times. */
int old_edition(void);

#ifdef LIBRARY
int new_edition(void);

__attribute__((symver("edition@OLD"))) int old_edition(void)
{
    return 1;
}

__attribute__((symver("edition@@NEW"))) int new_edition(void)
{
    return 10;
}
#else
int edition(void);

__asm__(".symver old_edition, edition@OLD");

int main(void)
{
    return old_edition() + old_edition() + edition() + edition() + edition() != 32;
}
#endif
