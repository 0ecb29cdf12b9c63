// SPDX-License-Identifier: GPL-2.0-only
/* Vendor names on a CPU that libpfm4 does not know, and terms that no guest's PMU has. */
#include "base/file.h"
#include "base/process.h"
#include "events/events.h"
#include "unit/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct target target;

static void put_file(const char *path, const char *text)
{
    char *whole = arena_printf(&target.arena, "%s/%s", target.root, path);
    assert_null(folder_create(arena_strndup(&target.arena, whole, (size_t)(strrchr(whole, '/') - whole))));
    assert_null(file_replace(whole, text, strlen(text)));
}

static void an_unknown_intel_cpu_has_the_architectural_events(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    /* Whatever CPU runs the test, the library is kept from knowing it: these start the names of all but
     * ix86arch. */
    setenv("LIBPFM_DISABLED_PMUS",
           "amd64,netburst,core,atom,nhm,wsm,snb,ivb,hsw,bdw,skl,skx,clx,icl,icx,spr,slm,glm,tmt,knl,knm", 1);
    put_file("proc/cpuinfo", "vendor_id\t: GenuineIntel\n");
    const char *log = arena_printf(&target.arena, "%s/log", target.root);
    AUTO_CLOSE int errors = dup(STDERR_FILENO);
    assert_non_null(freopen(log, "w", stderr));
    struct event_spec spec;
    struct error *error = events_resolve(&target.arena, &target, "LLC_MISSES", &spec);
    fflush(stderr);
    dup2(errors, STDERR_FILENO);

    assert_null(error);
    assert_int_equal(spec.encodings.items->config, 0x412e);
    assert_non_null(strstr(file_read_value(&target.arena, log), "only the architectural events"));
    error = events_resolve(&target.arena, &target, "OFFCORE_RESPONSE_0:DMND_DATA_RD", &spec);
    assert_non_null(error);
    error_free(error);
}

/* The layout is that of the kernel's arm_pmuv3.c. */
static void an_arm_threshold_goes_in_config1(void **state)
{
    (void)state;
    put_file("sys/bus/event_source/devices/arm/type", "9\n");
    put_file("sys/bus/event_source/devices/arm/events/stall_slot", "event=0x003f\n");
    put_file("sys/bus/event_source/devices/arm/format/event", "config:0-15\n");
    put_file("sys/bus/event_source/devices/arm/format/threshold", "config1:5-16\n");
    put_file("sys/bus/event_source/devices/arm/format/threshold_compare", "config1:3-4\n");
    put_file("sys/bus/event_source/devices/arm/format/threshold_count", "config1:2\n");
    struct event_spec spec;
    assert_null(events_resolve(&target.arena, &target,
                               "arm/stall_slot,threshold=2,threshold_compare=2,threshold_count/k", &spec));
    const struct event_encoding *encoding = spec.encodings.items;
    assert_true(encoding->type == 9 && encoding->config == 0x3f && spec.exclude & PT_EXCLUDE_USER);
    assert_int_equal(encoding->config1, 2 << 5 | 2 << 3 | 1 << 2);
    assert_string_equal(encoding->pmu, "arm");
}

/* `files` is pairs of a name and its text, and then NULL. */
static void put_pmu(const char *name, const char *const files[])
{
    for (; *files; files += 2)
        put_file(arena_printf(&target.arena, "sys/bus/event_source/devices/%s/%s", name, files[0]), files[1]);
}

/* Each encoding as "PMU:TYPE:CONFIG", or the error. */
static const char *bindings_of(const char *name)
{
    struct event_spec spec;
    AUTO_STRBUF struct strbuf text = {0};
    struct error *error = events_resolve(&target.arena, &target, name, &spec);
    if (error)
        strbuf_puts(&text, error->message);
    for (size_t i = 0; !error && i < spec.encodings.count; i++) {
        const struct event_encoding *each = &spec.encodings.items[i];
        strbuf_printf(&text, "%s%s:%u:%" PRIx64, i ? " " : "", each->pmu, each->type, each->config);
    }
    error_free(error);
    return arena_strdup(&target.arena, strbuf_text(&text));
}

/* As arch/x86/events/intel/core.c has Alder Lake. linux/perf_event.h puts a generic event's PMU in bit 32. */
static void a_hybrid_cpu_has_an_encoding_for_each_kind_of_core(void **state)
{
    (void)state;
    put_pmu("cpu_core",
            ARGV("type", "4", "cpus", "0-15", "format/event", "config:0-7", "format/umask", "config:8-15",
                 "events/cpu-cycles", "event=0x3c", "events/mem-stores", "event=0xcd,umask=0x2"));
    put_pmu("cpu_atom", ARGV("type", "10", "cpus", "16-23", "format/event", "config:0-7", "format/umask",
                             "config:8-15", "events/mem-stores", "event=0xd0,umask=0x6"));
    put_pmu("armv8_cortex_a53", ARGV("type", "11", "cpus", "24", "format/event", "config:0-15",
                                     "events/cpu_cycles", "event=0x0011"));
    assert_string_equal(bindings_of("mem-stores"), "cpu_atom:10:6d0 cpu_core:4:2cd");
    assert_string_equal(bindings_of("cpu_core/cycles/"), "cpu_core:0:400000000");
    assert_string_equal(bindings_of("cpu_atom/instructions/k"), "cpu_atom:0:a00000001");
    assert_string_equal(bindings_of("cpu_atom/LLC-stores/"), "cpu_atom:3:a00000102");
    assert_string_equal(bindings_of("cpu_core/cpu-cycles/"), "cpu_core:4:3c");
    assert_string_equal(bindings_of("armv8_cortex_a53/cycles/"), "armv8_cortex_a53:11:11");
    assert_non_null(strstr(bindings_of("cpu_core/cycles,umask=1/"), "takes no term such as 'umask'"));
}

/* As arch/x86/events/intel/uncore_snbep.c has them. */
static void a_family_of_units_is_bound_whole_and_alone(void **state)
{
    (void)state;
    static const char *const units[][2] = {
        {"uncore_imc_0", "20"}, {"uncore_imc_1", "21"}, {"uncore_imc_10", "22"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        put_pmu(units[i][0], ARGV("type", units[i][1], "cpumask", "0,28", "format/event", "config:0-7",
                                  "events/reads", "event=0x04", "events/clockticks", "event=0"));
    put_pmu("uncore_imc_free_running_0",
            ARGV("type", "23", "cpumask", "0,28", "format/event", "config:0-7", "events/clockticks",
                 "event=0xff", "events/clockticks.scale", "0.5"));
    static const char *const names[] = {"uncore_imc/reads/", "imc/reads/", "uncore_imc_[0-9]*/reads/",
                                        "reads"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(bindings_of(names[i]), "uncore_imc_0:20:4 uncore_imc_1:21:4 uncore_imc_10:22:4");
    assert_string_equal(bindings_of("uncore_imc_1/reads/"), "uncore_imc_1:21:4");
    assert_non_null(strstr(bindings_of("clockticks"), "they count in different units"));
    assert_non_null(strstr(bindings_of("uncore_im/reads/"), "no PMU named"));
    assert_non_null(strstr(bindings_of("imc/reads,scale=0/"), "its scale must be a number"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_intel_cpu_has_the_architectural_events),
        cmocka_unit_test(an_arm_threshold_goes_in_config1),
        cmocka_unit_test(a_hybrid_cpu_has_an_encoding_for_each_kind_of_core),
        cmocka_unit_test(a_family_of_units_is_bound_whole_and_alone),
    };
    target.root = mkdtemp(arena_strdup(&target.arena, "/tmp/pmtap-events-XXXXXX"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    folder_remove(target.root);
    arena_free(&target.arena);
    return failures;
}
