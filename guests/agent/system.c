// SPDX-License-Identifier: GPL-2.0-only
#include "base/loading.h"
#include "base/own_vdso.h"
#include "base/process.h"
#include "base/tree.h"
#include "guests/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    const char *type, *path;
    bool required;
} mounts[] = {
    {"proc", "/proc", true},
    {"sysfs", "/sys", true},
    {"devtmpfs", "/dev", true},
    {"debugfs", "/sys/kernel/debug", false},
    {"tracefs", "/sys/kernel/tracing", false},
    {"securityfs", "/sys/kernel/security", false},
};

static const struct {
    const char *path, *destination;
} links[] = {
    {"/dev/fd", "/proc/self/fd"}, {"/dev/stdin", "fd/0"}, {"/dev/stdout", "fd/1"},
    {"/dev/stderr", "fd/2"},      {"/sbin", "bin"},       {"/usr/bin", "../bin"},
};

static struct error *create_files(void)
{
    static const char users[] = "root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n";
    static const char groups[] = "root:x:0:\nnogroup:x:65534:\n";
    TRY(file_install("/etc/passwd", users, strlen(users)));
    TRY(file_install("/etc/group", groups, strlen(groups)));
    size_t vdso_size;
    const void *vdso = own_vdso(&vdso_size);
    TRY(file_install(GUEST_VDSO, vdso, vdso_size));
    TRY(folder_create("/usr"));
    TRY(folder_create("/tmp"));
    chmod("/tmp", 01777);
    TRY(folder_create(AGENT_WORK_FOLDER));
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (symlink(links[i].destination, links[i].path) != 0)
            return error_errno(errno, "cannot create %s", links[i].path);
    }
    return process_run(&(struct process_spec){.argv = ARGV("/bin/busybox", "--install", "-s", "/bin")});
}

int32_t system_load_module(const char *path)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && syscall(SYS_finit_module, fd, "", 0) == 0 ? 0 : -errno;
}

static struct error *load_drivers(void)
{
    AUTO_ARENA struct arena arena = {0};
    string_vec names = {0};
    TRY(folder_list(&arena, AGENT_BOOT_MODULES, &names));
    VEC_EACH(name, &names) {
        int32_t result = system_load_module(arena_printf(&arena, AGENT_BOOT_MODULES "/%s", *name));
        if (result)
            return error_errno(-result, "cannot load %s", *name);
    }
    return NULL;
}

/* A kernel without networking has no loopback interface, and that is no failure. */
static void raise_loopback(void)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    AUTO_CLOSE int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd >= 0)
        ioctl(fd, SIOCSIFFLAGS, &request);
}

/* A second after boot, x86 stops every CPU to change its clock source. That must not fall inside a run. */
static void await_final_clock(void)
{
    AUTO_ARENA struct arena arena = {0};
    for (int tries = 0; tries < 40; tries++) {
        const char *clock =
            file_read_value(&arena, "/sys/devices/system/clocksource/clocksource0/current_clocksource");
        if (!clock || strcmp(clock, "tsc-early") != 0)
            return;
        usleep(50000);
    }
}

struct error *system_prepare(void)
{
    for (size_t i = 0; i < COUNT_OF(mounts); i++) {
        mkdir(mounts[i].path, 0755);
        if (mount(mounts[i].type, mounts[i].path, mounts[i].type, 0, NULL) != 0 && mounts[i].required)
            return error_errno(errno, "cannot mount %s", mounts[i].path);
    }
    TRY(create_files());
    TRY(load_drivers());
    raise_loopback();
    await_final_clock();
    /* What the user brought comes first, as it does when a probe point names a program. */
    setenv("PATH", AGENT_WORK_FOLDER ":/bin", 1);
    setenv(GUEST_VARIABLE, "1", 1);
    return chdir(AGENT_WORK_FOLDER) == 0 ? NULL : error_errno(errno, "cannot enter " AGENT_WORK_FOLDER);
}
