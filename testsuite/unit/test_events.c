// SPDX-License-Identifier: GPL-2.0-only
/* Vendor names on a CPU that libpfm4 does not know, and terms that no guest's PMU has. */
#include "base/file.h"
#include "events/events.h"
#include "unit/unit.h"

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
    assert_int_equal(spec.config, 0x412e);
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
    assert_true(spec.type == 9 && spec.config == 0x3f && spec.exclude & PT_EXCLUDE_USER);
    assert_int_equal(spec.config1, 2 << 5 | 2 << 3 | 1 << 2);
    assert_string_equal(spec.pmu, "arm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_intel_cpu_has_the_architectural_events),
        cmocka_unit_test(an_arm_threshold_goes_in_config1),
    };
    target.root = mkdtemp(arena_strdup(&target.arena, "/tmp/pmtap-events-XXXXXX"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    folder_remove(target.root);
    arena_free(&target.arena);
    return failures;
}
