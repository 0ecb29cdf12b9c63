// SPDX-License-Identifier: GPL-2.0-only
#include "base/cpu_list.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    CPU_LIMIT = 1 << 16
};

cpu_vec cpu_list_read(struct arena *arena, const char *path)
{
    cpu_vec cpus = {0};
    for (char *list = file_read_value(arena, path); list && isdigit((unsigned char)*list);
         list += *list == ',') {
        const unsigned long first = strtoul(list, &list, 10),
                            last = *list == '-' ? strtoul(list + 1, &list, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < CPU_LIMIT; cpu++)
            VEC_PUSH_IN(arena, &cpus, (uint32_t)cpu);
    }
    return cpus;
}
