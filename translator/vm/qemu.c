// SPDX-License-Identifier: GPL-2.0-only
#include "vm/qemu.h"

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

/* An oops ends the guest, and with it QEMU. The self-tests that are skipped take a fifth of a boot. */
static const char kernel_options[] = "panic=-1 oops=panic printk.devkmsg=on audit=0 cryptomgr.notests "
                                     "initcall_blacklist=jent_mod_init,crypto_kdf108_init";

static void add_machine(struct arena *arena, string_vec *argv, const struct qemu_config *config)
{
    const struct platform *platform = config->platform;
    argv_add(
        arena, argv,
        ARGV(platform->qemu, "-nodefaults", "-no-user-config", "-display", "none", "-no-reboot", "-accel",
             "tcg", "-machine",
             arena_printf(arena, "%s%s", platform->machine, config->cpi ? platform->counting_machine : ""),
             "-cpu", platform->cpu, "-smp", arena_printf(arena, "%u", config->cpus), "-m", "1024"));
    if (config->cpi)
        argv_add(arena, argv,
                 ARGV("-icount", arena_printf(arena, "shift=%d,sleep=%s", __builtin_ctz(config->cpi),
                                              config->real_time ? "on" : "off")));
    argv_add(arena, argv,
             ARGV("-kernel", config->files.kernel, "-initrd", config->files.initramfs, "-append",
                  arena_printf(arena, "%s %s %s loglevel=%d", kernel_options, platform->kernel_options,
                               config->cpi ? platform->counting_options : "", config->verbose ? 7 : 5)));
}

/*
 * Without ioeventfd, QEMU takes what the guest writes before the guest's next instruction. Otherwise the
 * guest would idle meanwhile, and its clock would jump.
 */
static void add_devices(struct arena *arena, string_vec *argv, int port, int console)
{
    argv_add(arena, argv,
             ARGV("-chardev", arena_printf(arena, "socket,id=console,fd=%d", console), "-serial",
                  "chardev:console", "-chardev", arena_printf(arena, "socket,id=agent,fd=%d", port),
                  "-device", "virtio-serial-pci,max_ports=2,ioeventfd=off", "-device",
                  "virtserialport,chardev=agent,nr=1"));
}

static struct error *connect_pair(int *ours, int *theirs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(errno, "cannot create a socket for QEMU");
    *ours = ends[0];
    *theirs = ends[1];
    return NULL;
}

struct error *qemu_start(const struct qemu_config *config, struct qemu *qemu)
{
    *qemu = (struct qemu){.port = -1, .console = -1};
    TRY(program_require(config->platform->qemu, config->platform->qemu_package));
    AUTO_CLOSE int port = -1;
    AUTO_CLOSE int console = -1;
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    TRY(connect_pair(&qemu->port, &port));
    TRY(connect_pair(&qemu->console, &console));

    AUTO_ARENA struct arena arena = {0};
    string_vec argv = {0};
    add_machine(&arena, &argv, config);
    add_devices(&arena, &argv, port, console);
    pid_t pid = 0;
    TRY(process_start(&(struct process_spec){.argv = argv_finish(&arena, &argv),
                                             .input = nothing,
                                             .output = console,
                                             .errors = console,
                                             .shared = {port, console},
                                             .own_group = true},
                      &pid));
    qemu->pid = pid;
    return NULL;
}

void qemu_stop(struct qemu *qemu)
{
    if (qemu->pid > 0) {
        kill(qemu->pid, SIGKILL);
        process_wait(qemu->pid);
    }
    cleanup_close(&qemu->port);
    cleanup_close(&qemu->console);
    *qemu = (struct qemu){.port = -1, .console = -1};
}
