// SPDX-License-Identifier: GPL-2.0-only
#include "guests/guests.h"

#include "base/strbuf.h"
#include "options/options.h"

#include <assert.h>
#include <string.h>

static const struct platform platforms[] = {
    {
        .arch = "arm64",
        .qemu = "qemu-system-aarch64",
        .qemu_package = "qemu-system-arm",
        .machine = "virt,gic-version=3,its=off",
        .default_model = "cortex-a57",
        .cpu_properties = "",
        .unfit_models = "@(arm*|cortex-a[789]|cortex-a15|cortex-[mr]*|host|pxa*|sa11*|ti925t)",
        /* KASLR would turn on page table isolation, which this CPU does not need and QEMU is slow at. */
        .kernel_options = "console=ttyAMA0 kpti=0",
        .counting_options = "",
        .counts_on_many_cpus = true,
        .tree_image = "arch/arm64/boot/Image",
        .required =
            (const char *const[]){"SERIAL_AMBA_PL011_CONSOLE", "PCI_HOST_GENERIC", "HW_PERF_EVENTS", NULL},
    },
    {
        .arch = "x86_64",
        .qemu = "qemu-system-x86_64",
        .qemu_package = "qemu-system-x86",
        /* The older machine's firmware computes PCI's interrupts in a loop, which a slow kernel gives up on.
         */
        .machine = "q35,i8042=off",
        .default_model = "qemu64",
        /* Every real model has features that QEMU does not emulate, and it would warn of each. */
        .cpu_properties = ",+rdrand,check=off",
        .unfit_models = "@(486|athlon|base|coreduo|host|kvm32|n270|pentium|qemu32)*",
        .kernel_options = "console=ttyS0 no_timer_check reboot=t",
        /*
         * The TSC then ticks once a virtual nanosecond. Without an HPET or an ACPI timer, the kernel has
         * nothing to refine that frequency against, so its nanoseconds follow the instruction count.
         */
        .counting_machine = "pc,i8042=off,hpet=off,acpi=off",
        .counting_options = "tsc=reliable tsc_early_khz=1000000",
        .counts_on_many_cpus = false, /* Linux 6.1 hangs at boot */
        .tree_image = "arch/x86/boot/bzImage",
        .required = (const char *const[]){"SERIAL_8250_CONSOLE", NULL},
    },
};

static const struct debian_release debian_11 = {"bullseye", "10"};

static const struct guest guests[] = {
    {"arm64-6.12", "arm64", "6.12", "cloud-", NULL},
    {"arm64-6.1", "arm64", "6.1", "cloud-", NULL},
    {"arm64-5.10", "arm64", "5.10", "cloud-", &debian_11},
    {"x86_64-6.12", "x86_64", "6.12", "cloud-", NULL},
    {"x86_64-6.1", "x86_64", "6.1", "cloud-", NULL},
    {"x86_64-5.10", "x86_64", "5.10", "cloud-", &debian_11},
    {"arm64-6.12-generic", "arm64", "6.12", "", NULL},
    {"x86_64-6.12-generic", "x86_64", "6.12", "", NULL},
    {"arm64-6.12-rt", "arm64", "6.12", "rt-", NULL},
    {"x86_64-6.12-rt", "x86_64", "6.12", "rt-", NULL},
    {"arm64-newest", "arm64", NULL, "cloud-", NULL},
    {"x86_64-newest", "x86_64", NULL, "cloud-", NULL},
};

const struct platform *platform_of(const char *arch)
{
    size_t i = 0;
    while (i < COUNT_OF(platforms) - 1 && strcmp(platforms[i].arch, arch) != 0)
        i++;
    assert(strcmp(platforms[i].arch, arch) == 0);
    return &platforms[i];
}

const struct guest *guest_next(const struct guest *previous)
{
    const struct guest *next = previous ? previous + 1 : guests;
    return next < guests + COUNT_OF(guests) ? next : NULL;
}

struct error *guest_find(const char *name, const struct guest **guest)
{
    AUTO_STRBUF struct strbuf names = {0};
    for (*guest = guest_next(NULL); *guest; *guest = guest_next(*guest)) {
        if (strcmp((*guest)->name, *name ? name : VM_DEFAULT_GUEST) == 0)
            return NULL;
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", (*guest)->name);
    }
    return error_hint(error_new("unknown guest '%s'", name), "the guests are %s", strbuf_text(&names));
}
