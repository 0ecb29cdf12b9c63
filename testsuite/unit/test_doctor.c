// SPDX-License-Identifier: GPL-2.0-only
/* Each thing that a machine can lack, on a healthy one that the test writes and then breaks. */
#include "base/loading.h"
#include "base/tree.h"
#include "doctor/doctor.h"
#include "target/signing_key.h"
#include "unit/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TREE "usr/src/linux-headers-9.9/"
#define OPTIONS                                                                                              \
    "CONFIG_ARM64=y\nCONFIG_GCC_VERSION=770100\nCONFIG_KRETPROBES=y\nCONFIG_KALLSYMS=y\nCONFIG_TRACEPOINTS=" \
    "y\n"                                                                                                    \
    "CONFIG_PERF_EVENTS=y\nCONFIG_MODULE_UNLOAD=y\n"

static struct machine {
    char root[32];
    struct arena arena;
    struct patient patient;
    bool lacks_headers;
} machine;

static const char *path_of(const char *path)
{
    return arena_printf(&machine.arena, "%s/%s", machine.root, path);
}

static void put(const char *path, const char *text)
{
    assert_null(file_install(path_of(path), text, strlen(text)));
    chmod(path_of(path), 0755);
}

static int set_up(void **state)
{
    (void)state;
    machine =
        (struct machine){"/tmp/pmtap-test-XXXXXX", .patient = {.privileged = true, .counters = {6, true}}};
    assert_non_null(mkdtemp(machine.root));
    put(TREE ".config", OPTIONS "CONFIG_KPROBES=y\n");
    put(TREE "include/generated/utsversion.h", "#define UTS_VERSION \"#1 Monday\"\n");
    put("proc/sys/kernel/version", "#1 Monday\n");
    put("proc/modules", "");
    put("sys/kernel/security/lockdown", "[none] integrity confidentiality\n");
    put("sys/kernel/btf/vmlinux", "");
    put("etc/os-release", "NAME=\"fedora-like\"\nID=debian\n");
    put("bin/gcc", "#!/bin/sh\necho 77\n");
    put("bin/make", "");
    put("bin/qemu-system-aarch64", "");
    setenv("PATH", path_of("bin"), 1);
    return error_report(guest_find("arm64-6.12", &machine.patient.guest));
}

static int tear_down(void **state)
{
    (void)state;
    folder_remove(machine.root);
    arena_free(&machine.arena);
    return 0;
}

/* The report has a line that starts so, and the text comes after that start. */
static void expect(const char *start, const char *text)
{
    AUTO_STRBUF struct strbuf report = {0};
    struct target **target = &machine.patient.target;
    assert_null(target_open_unpacked(machine.root, "9.9", target));
    target_set_view(*target, machine.root);
    if (machine.lacks_headers)
        (*target)->build_tree = NULL;
    bool can_trace = doctor_examine(&machine.patient, &report);
    target_close(*target);
    const char *line = strstr(report.data, start);
    if (!line || !strstr(line, text))
        fail_msg("expected '%s', then '%s', in:\n%s", start, text, report.data);
    assert_int_equal(can_trace, !strstr(report.data, "FAIL"));
    assert_int_equal(can_trace, strncmp(start, "FAIL", 4) != 0);
}

static void a_healthy_machine_can_trace(void **state)
{
    (void)state;
    expect("ok    compiler", "gcc 77, which built the kernel");
    expect("ok    PMU", "free counters: 6\n");
    expect("note  DWARF", "fix: sudo apt install linux-image-9.9-dbg\n");
    assert_null(loading_check(machine.root, &(struct loader){.privileged = true}));
}

static void expect_refusal(const char *start, const char *text, struct loader loader, const char *cause)
{
    expect(start, text);
    struct error *error = loading_check(machine.root, &loader);
    assert_non_null(strstr(error ? error->message : "", cause));
    error_free(error);
}

static void each_obstacle_to_loading_is_named(void **state)
{
    (void)state;
    const struct loader root = {.privileged = true}, signer = {.privileged = true, .signs = true};
    put("sys/kernel/debug/kprobes/enabled", "0\n");
    expect_refusal("FAIL  kprobes", "fix: echo 1 | sudo tee", signer, "switched off");
    put("sys/kernel/debug/kprobes/enabled", "1\n");
    put("sys/module/module/parameters/sig_enforce", "Y\n");
    expect_refusal("FAIL  lockdown", "sudo mokutil --import", root, "sig_enforce");
    put("sys/kernel/security/lockdown", "none [integrity] confidentiality\n");
    expect_refusal("FAIL  lockdown", "it is in lockdown", root, "it is in lockdown");
    put("sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", "attr\1");
    expect_refusal("FAIL  lockdown", "Secure Boot", root, "Secure Boot");
    assert_null(loading_check(machine.root, &signer));
    machine.patient.privileged = false;
    expect_refusal("FAIL  privileges", "sudo", (struct loader){0}, "only root");
    put("proc/sys/kernel/modules_disabled", "1\n");
    expect_refusal("FAIL  modules", "reboot", signer, "modules_disabled");
    unlink(path_of("proc/modules"));
    expect_refusal("FAIL  modules", "--vm", signer, "CONFIG_MODULES");
}

static void the_machines_own_key_signs(void **state)
{
    (void)state;
    put("sys/module/module/parameters/sig_enforce", "Y\n");
    put("var/lib/dkms/mok.key", "");
    expect("FAIL  lockdown", "--sign-key");
    put("var/lib/dkms/mok.pub", "");
    expect("ok    lockdown", "/var/lib/dkms/mok.key");
    put("keys/a key", "");
    put("keys/b.der", "");
    put("etc/dkms/framework.conf",
        "# mok_signing_key=/old\nmok_signing_key=/gone\nmok_certificate=/keys/b.der # ours\n");
    expect("ok    lockdown", "/var/lib/dkms/mok.key");
    put("etc/dkms/framework.conf.d/own.conf", "  mok_signing_key=\"/keys/a key\"\n");
    struct signing_key key;
    assert_true(signing_key_find(&machine.arena, machine.root, &key));
    assert_string_equal(key.key, path_of("keys/a key"));
    assert_string_equal(key.certificate, path_of("keys/b.der"));
}

static void each_distribution_gets_its_own_command(void **state)
{
    (void)state;
    machine.lacks_headers = true;
    expect("FAIL  headers", "fix: sudo apt install linux-headers-9.9\n");
    put("etc/os-release", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n");
    expect("FAIL  headers", "linux-image-9.9-dbgsym");
    put("etc/os-release", "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n");
    expect("FAIL  headers", "fix: sudo dnf install kernel-devel-9.9\n");
    put("etc/os-release", "ID=arch\n");
    expect("FAIL  headers", "fix: install the headers of Linux 9.9");
}

static void the_tools_must_fit_the_kernel(void **state)
{
    (void)state;
    put("proc/sys/kernel/version", "#2 Tuesday\n");
    expect("note  headers", "another build of Linux 9.9");
    unlink(path_of("sys/kernel/btf/vmlinux"));
    expect("note  BTF", "CONFIG_DEBUG_INFO_BTF");
    unlink(path_of("bin/qemu-system-aarch64"));
    expect("note  QEMU", "fix: sudo apt install qemu-system-arm");
    put("bin/gcc", "#!/bin/sh\necho 76.2.0\n");
    expect("note  compiler", "only 76 is installed");
    put(TREE ".kernelvariables", "");
    expect("FAIL  compiler", "fix: sudo apt install make gcc gcc-77\n");
    put("bin/gcc-77", "");
    expect("ok    compiler", "gcc 77");
    put(TREE ".config", OPTIONS);
    expect("FAIL  kprobes", "lacks CONFIG_KPROBES");
    unlink(path_of("bin/make"));
    expect("FAIL  compiler", "make is not installed");
}

static void clang_is_found_by_its_version(void **state)
{
    (void)state;
    put(TREE ".config", OPTIONS "CONFIG_KPROBES=y\nCONFIG_CC_IS_CLANG=y\nCONFIG_CLANG_VERSION=550001\n");
    expect("FAIL  compiler", "fix: sudo apt install make clang-55 lld-55 llvm-55\n");
    put("bin/clang-55", "#!/bin/sh\necho 55.0.1\n");
    expect("ok    compiler", "clang 55, which built the kernel");
}

static void a_pmu_that_cannot_serve_says_why(void **state)
{
    (void)state;
    struct free_counters *counters = &machine.patient.counters;
    *counters = (struct free_counters){.count = 1, .they_move = true};
    expect("note  PMU", "fix: stop what holds them");
    put("proc/sys/kernel/nmi_watchdog", "1\n");
    expect("note  PMU", "fix: sudo sysctl kernel.nmi_watchdog=0");
    *counters = (struct free_counters){.refusal = EACCES};
    expect("note  PMU", "fix: sudo pmtap doctor");
    *counters = (struct free_counters){.refusal = ENOENT};
    expect("note  PMU", "firmware");
    put("proc/cpuinfo", "flags\t: fpu hypervisor lahf_lm\n");
    expect("note  PMU", "under a hypervisor: there is none");
    *counters = (struct free_counters){.count = 4};
    expect("note  PMU", "under a hypervisor: its counters stand still");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_healthy_machine_can_trace),   TEST(each_obstacle_to_loading_is_named),
        TEST(the_machines_own_key_signs),    TEST(each_distribution_gets_its_own_command),
        TEST(the_tools_must_fit_the_kernel), TEST(a_pmu_that_cannot_serve_says_why),
        TEST(clang_is_found_by_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
