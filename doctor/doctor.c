// SPDX-License-Identifier: GPL-2.0-only
#include "doctor/doctor.h"

#include "base/file.h"
#include "base/loading.h"
#include "base/process.h"
#include "debuginfo/files.h"
#include "guests/fetch.h"
#include "target/arch.h"
#include "target/headers.h"
#include "target/llvm.h"
#include "target/packages.h"
#include "target/signing_key.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_EVENT_COUNT = 2, /* cycles and instructions */
    TEXT_COLUMN = 20,
};

struct examination {
    struct arena arena;
    const struct patient *patient;
    struct target *target;
    const char *root;
    /* A check sets these. */
    const char *finding; /* when it passes */
    bool can_do_without; /* when it fails */
};

static struct error *mended_by(struct examination *exam, struct error *error, enum package package,
                               const char *detail)
{
    return error_hint(error, "%s", package_command(&exam->arena, exam->root, package, detail));
}

static const char *read_value(struct examination *exam, const char *path)
{
    return file_read_value(&exam->arena, arena_printf(&exam->arena, "%s%s", exam->root, path));
}

static struct error *check_privileges(struct examination *exam)
{
    exam->finding = "may load modules";
    return loading_check_privilege(exam->patient->privileged);
}

static struct error *check_modules(struct examination *exam)
{
    exam->finding = arena_printf(&exam->arena, "Linux %s can load them", exam->target->release);
    return target_check_release(exam->target) ?: loading_check_modules(exam->root);
}

static struct error *check_lockdown(struct examination *exam)
{
    struct signing_key key;
    const char *cause = loading_signature_cause(exam->root);
    exam->finding = "none: modules need no signature";
    if (!cause || !signing_key_find(&exam->arena, exam->root, &key))
        return loading_check_unsigned(exam->root);
    exam->finding = arena_printf(&exam->arena, "modules are signed with %s, because %s", key.key, cause);
    return NULL;
}

static struct error *check_headers(struct examination *exam)
{
    TRY(headers_check_installed(exam->target));
    exam->finding = exam->target->build_tree;
    bool is_certain;
    struct error *error = headers_check_current(exam->target, &is_certain);
    exam->can_do_without = !is_certain;
    return error;
}

/* 0 if it is not installed. */
static long major_version(const char *compiler)
{
    AUTO_STRBUF struct strbuf version = {0};
    error_free(process_read(&(struct process_spec){.argv = ARGV(compiler, "-dumpversion")}, &version));
    return strtol(strbuf_text(&version), NULL, 10);
}

static struct error *check_compiler(struct examination *exam)
{
    struct arena *arena = &exam->arena;
    const bool is_clang = target_config(exam->target, "CONFIG_CC_IS_CLANG");
    const enum package package = is_clang ? PACKAGE_CLANG : PACKAGE_GCC;
    const char *name = is_clang ? "clang" : "gcc";
    const long built_by =
        target_tool_version(exam->target, is_clang ? "CONFIG_CLANG_VERSION" : "CONFIG_GCC_VERSION");
    const long present = major_version(is_clang ? llvm_compiler(arena, exam->target) : name),
               wanted = built_by ?: present;
    const char *version = arena_printf(arena, "%ld", wanted);
    if (!wanted)
        return mended_by(exam, error_new("%s is not installed", name), PACKAGE_BUILD_TOOLS, "make gcc");
    if (!present || !program_find(arena, "make"))
        return mended_by(exam, error_new("%s is not installed", present ? "make" : name), package, version);
    exam->finding = arena_printf(arena, "%s %ld%s", name, wanted, built_by ? ", which built the kernel" : "");
    if (present == wanted || program_find(arena, arena_printf(arena, "%s-%ld", name, wanted)))
        return NULL;
    /* Debian's kbuild runs the compiler by its version. Elsewhere another often does. */
    const char *tree = exam->target->build_tree;
    exam->can_do_without = !tree || !file_exists(arena_printf(arena, "%s/.kernelvariables", tree));
    return mended_by(exam,
                     error_new("%s %ld built the kernel, and only %ld is installed", name, wanted, present),
                     package, version);
}

static struct error *check_kprobes(struct examination *exam)
{
    static const char *const needed[] = {"CONFIG_KPROBES",     "CONFIG_KRETPROBES",  "CONFIG_KALLSYMS",
                                         "CONFIG_TRACEPOINTS", "CONFIG_PERF_EVENTS", "CONFIG_MODULE_UNLOAD"};
    TRY(loading_check_kprobes(exam->root));
    if (!target_config(exam->target, arch_named(exam->target->arch)->config))
        return mended_by(exam, error_new("the kernel's configuration is not here, so this is not known"),
                         PACKAGE_HEADERS, exam->target->release);
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (!target_config(exam->target, needed[i]))
            return mended_by(exam, error_new("the kernel lacks %s", needed[i]), PACKAGE_KERNEL, "");
    }
    exam->finding = "with return probes and tracepoints";
    return NULL;
}

static struct error *check_btf(struct examination *exam)
{
    exam->finding = "/sys/kernel/btf/vmlinux";
    exam->can_do_without = true;
    if (file_exists(arena_printf(&exam->arena, "%s%s", exam->root, exam->finding)))
        return NULL;
    return mended_by(exam, error_new("the kernel lacks CONFIG_DEBUG_INFO_BTF, so $variables need DWARF"),
                     PACKAGE_KERNEL, "");
}

static struct error *check_dwarf(struct examination *exam)
{
    exam->finding = debug_file_installed(&exam->arena, exam->target, NULL);
    exam->can_do_without = true;
    if (exam->finding)
        return NULL;
    return mended_by(exam, error_new("not installed; only lines, locals and inlined functions need it"),
                     PACKAGE_DEBUG_FILES, exam->target->release);
}

static bool is_virtual(struct examination *exam)
{
    return strstr(read_value(exam, "/proc/cpuinfo") ?: "", " hypervisor") ||
           read_value(exam, "/sys/hypervisor/type");
}

static struct error *explain_no_pmu(struct examination *exam, const char *symptom)
{
    struct error *error = error_new("%s, so only time can be measured", symptom);
    if (is_virtual(exam))
        return error_hint(error_wrap(error, "under a hypervisor"),
                          "have the host pass its PMU on: qemu -cpu host, <pmu state='on'/> in libvirt, or a "
                          "cloud instance type that has one");
    return error_hint(error,
                      "sudo dmesg | grep -iE 'perf|pmu' says why; the firmware may have switched it off");
}

static struct error *check_pmu(struct examination *exam)
{
    const struct free_counters *counters = &exam->patient->counters;
    const bool has_watchdog = strcmp(read_value(exam, "/proc/sys/kernel/nmi_watchdog") ?: "", "1") == 0;
    exam->can_do_without = true;
    if (counters->refusal == EACCES || counters->refusal == EPERM)
        return error_hint(error_new("this user may not ask it"), "sudo pmtap doctor");
    if (counters->refusal)
        return explain_no_pmu(exam, "there is none");
    if (counters->count && !counters->they_move)
        return explain_no_pmu(exam, "its counters stand still");
    exam->finding = arena_printf(&exam->arena, "free counters: %u%s", counters->count,
                                 has_watchdog ? "; the NMI watchdog holds another" : "");
    if (counters->count >= DEFAULT_EVENT_COUNT)
        return NULL;
    return error_hint(error_new("%s, and IPC needs %d", exam->finding, DEFAULT_EVENT_COUNT), "%s",
                      has_watchdog ? "sudo sysctl kernel.nmi_watchdog=0"
                                   : "stop what holds them: sudo ls -l /proc/*/fd | grep perf_event");
}

static struct error *require_for_guest(struct examination *exam, const char *program, enum package package,
                                       const char *detail)
{
    exam->can_do_without = exam->target != NULL;
    exam->finding = program_find(&exam->arena, program);
    if (exam->finding)
        return NULL;
    return mended_by(exam, error_new("%s is not installed; only --vm needs it", program), package, detail);
}

static struct error *check_qemu(struct examination *exam)
{
    return require_for_guest(exam, platform_of(exam->patient->guest->arch)->qemu, PACKAGE_QEMU, "");
}

static struct error *check_guest_compiler(struct examination *exam)
{
    const struct arch *arch = arch_named(exam->patient->guest->arch);
    const char *packages = arena_printf(&exam->arena, "make %s", arch_tool_packages(arch));
    TRY(require_for_guest(exam, "make", PACKAGE_BUILD_TOOLS, packages));
    return require_for_guest(exam, arena_printf(&exam->arena, "%sgcc", arch_tool_prefix(arch)),
                             PACKAGE_BUILD_TOOLS, packages);
}

static struct error *check_guest(struct examination *exam)
{
    const struct guest *guest = exam->patient->guest;
    struct guest_files files = {0};
    TRY(fetch_look(&exam->arena, guest, &files));
    exam->finding = arena_printf(&exam->arena, "%s is Linux %s", guest->name, files.release ?: "");
    exam->can_do_without = true;
    return files.release ? NULL
                         : error_hint(error_new("%s is not fetched yet", guest->name), "pmtap vm fetch %s",
                                      guest->name);
}

static const struct check {
    const char *subject;
    struct error *(*run)(struct examination *exam);
    bool for_this_kernel, for_a_guest;
} checks[] = {
    {"privileges", check_privileges, true, false},
    {"modules", check_modules, true, false},
    {"lockdown", check_lockdown, true, false},
    {"headers", check_headers, true, false},
    {"compiler", check_compiler, true, false},
    {"kprobes", check_kprobes, true, false},
    {"BTF", check_btf, true, false},
    {"DWARF", check_dwarf, true, false},
    {"PMU", check_pmu, true, false},
    {"QEMU", check_qemu, true, true},
    {"compiler", check_guest_compiler, false, true},
    {"guest", check_guest, false, true},
};

static void put_remedy(struct strbuf *report, const char *remedy)
{
    for (const char *label = "fix: "; *remedy; label = "") {
        int length = (int)strcspn(remedy, "\n");
        strbuf_printf(report, "%*s%.*s\n", TEXT_COLUMN, label, length, remedy);
        remedy += length + (remedy[length] == '\n');
    }
}

bool doctor_examine(const struct patient *patient, struct strbuf *report)
{
    bool can_trace = true;
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        if (!(patient->target ? check->for_this_kernel : check->for_a_guest))
            continue;
        struct examination exam = {.patient = patient,
                                   .target = patient->target,
                                   .root = patient->target ? patient->target->root : ""};
        struct error *error = check->run(&exam);
        const char *verdict = !error ? "ok" : exam.can_do_without ? "note" : "FAIL";
        strbuf_printf(report, "%-6s%-*s%s\n", verdict, TEXT_COLUMN - 6, check->subject,
                      error ? error->message : exam.finding);
        if (error && error->hint)
            put_remedy(report, error->hint);
        can_trace &= !error || exam.can_do_without;
        error_free(error);
        arena_free(&exam.arena);
    }
    return can_trace;
}
