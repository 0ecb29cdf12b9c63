// SPDX-License-Identifier: GPL-2.0-only
#include "loader/samplers.h"

#include "base/file.h"
#include "loader/encodings.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_FIELDS = PT_SAMPLE_LATENCY | PT_SAMPLE_ADDRESS | PT_SAMPLE_SOURCE,
    IBS_PRECISION = 2,
    /* perf would lengthen a shorter one without a word. */
    SHORTEST_CLOCK_PERIOD = 10000,
    /* The raw events that AMD's driver hands to IBS, as it does cycles. */
    AMD_CYCLES = 0x76,
    AMD_OPERATIONS = 0xc1,
};

static bool pmu_has(struct arena *arena, const char *pmu, const char *file)
{
    return file_exists(arena_printf(arena, PMU_FOLDER "/%s/%s", pmu, file));
}

static bool is_clock(const struct pt_encoding *encoding)
{
    return encoding->type == PERF_TYPE_SOFTWARE && encoding->config <= PERF_COUNT_SW_TASK_CLOCK;
}

static bool is_fault(const struct pt_encoding *encoding)
{
    return encoding->type == PERF_TYPE_SOFTWARE && (encoding->config == PERF_COUNT_SW_PAGE_FAULTS ||
                                                    encoding->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
                                                    encoding->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

/* The name in sysfs of the PMU that will take the event, or "". */
static const char *pmu_of(struct arena *arena, const struct pt_encoding *encoding)
{
    const uint64_t type = encoding_is_generic(encoding)
                              ? encoding->config >> PT_GENERIC_PMU_SHIFT ?: PERF_TYPE_RAW
                              : encoding->type;
    bool suits_ibs = (encoding->type == PERF_TYPE_HARDWARE && encoding->config == PERF_COUNT_HW_CPU_CYCLES) ||
                     (encoding->type == PERF_TYPE_RAW &&
                      (encoding->config == AMD_CYCLES || encoding->config == AMD_OPERATIONS));
    if (suits_ibs && pmu_has(arena, "ibs_op", "type"))
        return "ibs_op";
    string_vec pmus = {0};
    error_free(folder_list(arena, PMU_FOLDER, &pmus));
    VEC_EACH(pmu, &pmus) {
        const char *number = file_read_value(arena, arena_printf(arena, PMU_FOLDER "/%s/type", *pmu));
        if (number && strtoul(number, NULL, 10) == type)
            return *pmu;
    }
    return "";
}

static const char *name_of_field(uint32_t fields)
{
    return fields & PT_SAMPLE_LATENCY   ? "a latency"
           : fields & PT_SAMPLE_ADDRESS ? "a data address"
                                        : "a data source";
}

static struct error *check_memory_fields(struct arena *arena, const char *event, const char *pmu,
                                         const struct pt_encoding *encoding, struct pt_sampler_config *config)
{
    uint32_t fields = config->fields & MEMORY_FIELDS & ~(is_fault(encoding) ? PT_SAMPLE_ADDRESS : 0U);
    if (!fields)
        return NULL;
    config->least_precise = 1;
    if (strcmp(pmu, "ibs_op") == 0)
        return NULL;
    if (!config->precise)
        return error_hint(
            error_new("cannot sample '%s' with %s: %s", event, name_of_field(fields),
                      encoding->type == PERF_TYPE_SOFTWARE
                          ? "a software event has none"
                          : "its PMU takes no precise samples, as Intel's PEBS and AMD's IBS do"),
            "page-faults has data addresses on every machine");
    bool times_loads = pmu_has(arena, pmu, "format/ldlat") && encoding->config1;
    if (encoding_is_generic(encoding) || ((fields & PT_SAMPLE_LATENCY) && !times_loads))
        return error_hint(error_new("cannot sample '%s' with %s: the PMU records that only for loads", event,
                                    name_of_field(fields)),
                          "sample the event mem-loads");
    return NULL;
}

/* The system call makes these checks, and nothing makes them for a kernel counter. */
static struct error *check_rate(struct arena *arena, const struct manifest_sampler *sampler,
                                const struct pt_encoding *encoding)
{
    const char *most = file_read_value(arena, "/proc/sys/kernel/perf_event_max_sample_rate");
    if (sampler->is_frequency && most && sampler->rate > strtoull(most, NULL, 10))
        return error_hint(error_new("cannot sample '%s' %" PRIu64 " times a second: the kernel allows %s",
                                    sampler->event.name, sampler->rate, most),
                          "the limit is the sysctl kernel.perf_event_max_sample_rate");
    if (!sampler->is_frequency && is_clock(encoding) && sampler->rate < SHORTEST_CLOCK_PERIOD)
        return error_new("cannot sample '%s' every %" PRIu64 " ns: a clock's shortest period is %d",
                         sampler->event.name, sampler->rate, SHORTEST_CLOCK_PERIOD);
    return NULL;
}

struct error *sampler_plan(struct arena *arena, const struct manifest_sampler *sampler,
                           const struct pt_encoding *encoding, struct pt_sampler_config *config)
{
    const char *pmu = pmu_of(arena, encoding);
    config->site = sampler->site;
    config->fields = sampler->fields;
    config->rate = sampler->rate;
    config->is_frequency = sampler->is_frequency;
    /* Any other driver agrees to every level, because it never looks. */
    config->precise = strncmp(pmu, "ibs_", strlen("ibs_")) == 0 ? IBS_PRECISION
                      : pmu_has(arena, pmu, "caps/max_precise") ? PT_MOST_PRECISE
                                                                : 0;
    if (sampler->event.precise && sampler->event.precise < config->precise)
        config->precise = (pt_u8)sampler->event.precise;
    TRY(check_rate(arena, sampler, encoding));
    return check_memory_fields(arena, sampler->event.name, pmu, encoding, config);
}

const char *sampler_refusal(const struct pt_sampler_config *config, int code)
{
    if (code == ENODATA)
        return "this CPU times loads only in a group with a helper event, and a module cannot make a group";
    if (code != EOPNOTSUPP && code != EINVAL)
        return NULL;
    if (config->fields & PT_SAMPLE_BRANCHES)
        return "its PMU does not record branches for it, as x86's LBR does";
    if (config->least_precise)
        return "the PMU takes no precise samples of it at this period";
    return code == EOPNOTSUPP ? "its PMU counts, but cannot interrupt to take a sample" : NULL;
}
