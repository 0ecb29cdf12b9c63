// SPDX-License-Identifier: GPL-2.0-only
#include "loader/core_kinds.h"

#include "base/cpu_list.h"
#include "base/file.h"

struct core_kinds core_kinds_read(struct arena *arena, const char *folder)
{
    struct core_kinds kinds = {0};
    string_vec pmus = {0};
    error_free(folder_list(arena, folder, &pmus));
    VEC_EACH(pmu, &pmus) {
        const cpu_vec cpus = cpu_list_read(arena, arena_printf(arena, "%s/%s/cpus", folder, *pmu));
        if (cpus.count)
            VEC_PUSH_IN(arena, &kinds.names, *pmu);
        VEC_EACH(cpu, &cpus) {
            while (kinds.of_cpus.count <= *cpu)
                VEC_PUSH_IN(arena, &kinds.of_cpus, 0);
            kinds.of_cpus.items[*cpu] = (uint32_t)kinds.names.count;
        }
    }
    return kinds.names.count > 1 ? kinds : (struct core_kinds){0};
}

uint32_t core_kind_of(const struct core_kinds *kinds, uint32_t cpu)
{
    return cpu < kinds->of_cpus.count ? kinds->of_cpus.items[cpu] : 0;
}
