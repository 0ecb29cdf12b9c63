// SPDX-License-Identifier: GPL-2.0-only
/* A library that chains.c loads with dlopen. */
void plugin_call(int (*function)(int), int argument);

void plugin_call(int (*function)(int), int argument)
{
    function(argument);
    __asm__ volatile("");
}
