// SPDX-License-Identifier: GPL-2.0-only
#include "loader/cpu_traits.h"

#include "base/cpu_list.h"
#include "base/file.h"

#include <sched.h>
#include <stdlib.h>

static const char *const isolation_lists[] = {"/sys/devices/system/cpu/isolated",
                                              "/sys/devices/system/cpu/nohz_full",
                                              "/sys/fs/cgroup/cpuset.cpus.isolated"};

/* Those on which any of its threads may run. */
static cpu_vec cpus_of_process(struct arena *arena, unsigned pid)
{
    cpu_set_t all[PT_MAX_CPUS / CPU_SETSIZE] = {0}, one[COUNT_OF(all)];
    string_vec threads = {0};
    cpu_vec cpus = {0};
    error_free(folder_list(arena, arena_printf(arena, "/proc/%u/task", pid), &threads));
    VEC_EACH(thread, &threads)
        if (sched_getaffinity((pid_t)strtol(*thread, NULL, 10), sizeof(one), one) == 0)
            CPU_OR_S(sizeof(all), all, all, one);
    for (uint32_t cpu = 0; cpu < PT_MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof(all), all))
            VEC_PUSH_IN(arena, &cpus, cpu);
    return cpus;
}

void cpu_traits_configure(const struct core_kinds *kinds, const char *cgroup, struct pt_config *config)
{
    AUTO_ARENA struct arena arena = {0};
    pt_u8 *traits = config->cpu_traits;
    const cpu_vec selected =
        cgroup ? cpu_list_read(&arena, arena_printf(&arena, "%s/cpuset.cpus.effective", cgroup))
        : config->target_pid && !*config->cgroup ? cpus_of_process(&arena, config->target_pid)
                                                 : (cpu_vec){0};
    for (uint32_t cpu = 0; cpu < PT_MAX_CPUS; cpu++)
        traits[cpu] =
            (core_kind_of(kinds, cpu) & PT_CPU_KIND) | (selected.count ? PT_CPU_LACKS_SELECTION : 0);
    VEC_EACH(cpu, &selected)
        if (*cpu < PT_MAX_CPUS)
            traits[*cpu] &= (pt_u8)~PT_CPU_LACKS_SELECTION;
    for (size_t i = 0; i < COUNT_OF(isolation_lists); i++) {
        const cpu_vec isolated = cpu_list_read(&arena, isolation_lists[i]);
        VEC_EACH(cpu, &isolated)
            if (*cpu < PT_MAX_CPUS)
                traits[*cpu] |= PT_CPU_IS_ISOLATED;
    }
}
