// SPDX-License-Identifier: GPL-2.0-only
#include "guests/qemu.h"

#include "base/process.h"
#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SOUND_IN_PARALLEL = 10,   /* the first version of QEMU that is known to be */
    TAKES_STATE_BY_NAME = 10, /* and 11 takes it in no other way */
};

/* An oops ends the guest, and with it QEMU. The self-tests that are skipped take a fifth of a boot. */
static const char kernel_options[] = "panic=-1 oops=panic printk.devkmsg=on audit=0 cryptomgr.notests "
                                     "initcall_blacklist=jent_mod_init,crypto_kdf108_init";

static const struct qemu unconnected = {.port = -1, .console = -1, .monitor = -1};

static void add_machine(struct arena *arena, string_vec *argv, const struct qemu_config *config)
{
    const struct platform *platform = config->platform;
    argv_add(arena, argv,
             ARGV(platform->qemu, "-nodefaults", "-no-user-config", "-display", "none", "-no-reboot",
                  "-accel", "tcg", "-machine",
                  config->cpi && platform->counting_machine ? platform->counting_machine : platform->machine,
                  "-cpu", config->cpu, "-smp", arena_printf(arena, "%u", config->cpus), "-m", "1024"));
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
static void add_devices(struct arena *arena, string_vec *argv, const struct qemu *ends)
{
    argv_add(arena, argv,
             ARGV("-chardev", arena_printf(arena, "socket,id=console,fd=%d", ends->console), "-serial",
                  "chardev:console"));
    argv_add(arena, argv,
             ARGV("-chardev", arena_printf(arena, "socket,id=monitor,fd=%d", ends->monitor), "-mon",
                  "monitor,mode=control"));
    argv_add(arena, argv,
             ARGV("-chardev", arena_printf(arena, "socket,id=agent,fd=%d", ends->port), "-device",
                  "virtio-serial-pci,max_ports=2,ioeventfd=off", "-device",
                  "virtserialport,chardev=agent,nr=1"));
}

void qemu_digest_program(const struct platform *platform, struct digest *digest)
{
    AUTO_ARENA struct arena arena = {0};
    file_digest_identity(program_find(&arena, platform->qemu), digest);
}

struct digest qemu_digest(const struct qemu_config *config)
{
    AUTO_ARENA struct arena arena = {0};
    string_vec argv = {0};
    add_machine(&arena, &argv, config);
    add_devices(&arena, &argv, &unconnected);
    struct digest digest = digest_start();
    VEC_EACH(word, &argv)
        digest_add_string(&digest, *word);
    qemu_digest_program(config->platform, &digest);
    return digest;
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
    *qemu = unconnected;
    TRY(program_require(config->platform->qemu, config->platform->qemu_package));
    CLEANUP(qemu_stop) struct qemu theirs = unconnected;
    TRY(connect_pair(&qemu->port, &theirs.port));
    TRY(connect_pair(&qemu->console, &theirs.console));
    TRY(connect_pair(&qemu->monitor, &theirs.monitor));
    const char *input_path = config->state ? config->state : "/dev/null";
    AUTO_CLOSE int input = open(input_path, O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return error_errno(errno, "cannot open %s", input_path);

    AUTO_ARENA struct arena arena = {0};
    string_vec argv = {0};
    add_machine(&arena, &argv, config);
    add_devices(&arena, &argv, &theirs);
    if (config->state)
        argv_add(&arena, &argv, ARGV("-incoming", config->state_by_name ? "file:/proc/self/fd/0" : "fd:0"));
    pid_t pid = 0;
    TRY(process_start(&(struct process_spec){.argv = argv_finish(&arena, &argv),
                                             .input = input,
                                             .output = theirs.console,
                                             .errors = theirs.console,
                                             .shared = {theirs.port, theirs.console, theirs.monitor},
                                             .own_group = true},
                      &pid));
    qemu->pid = pid;
    qemu->parallel_program = !config->cpi && config->cpus > 1 ? config->platform->qemu : NULL;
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
    cleanup_close(&qemu->monitor);
    *qemu = unconnected;
}

/* 0 if it does not say. */
static unsigned long major_version(const char *program)
{
    static const char label[] = "version ";
    AUTO_STRBUF struct strbuf banner = {0};
    error_free(process_read(&(struct process_spec){.argv = ARGV(program, "--version")}, &banner));
    const char *version = strstr(strbuf_text(&banner), label);
    return version ? strtoul(version + strlen(label), NULL, 10) : 0;
}

bool qemu_takes_state_by_name(const struct platform *platform)
{
    return major_version(platform->qemu) >= TAKES_STATE_BY_NAME;
}

struct error *qemu_explain_crash(const struct qemu *qemu, struct error *error)
{
    const unsigned long version = qemu->parallel_program ? major_version(qemu->parallel_program) : 0;
    if (!version || version >= SOUND_IN_PARALLEL)
        return error;
    return error_hint(error,
                      "this QEMU may itself crash a guest whose CPUs run in parallel while probes are placed "
                      "or removed; use one CPU, or QEMU %d or later",
                      SOUND_IN_PARALLEL);
}
