// SPDX-License-Identifier: GPL-2.0-only
#include "base/process.h"

#include "base/file.h"
#include "base/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FAILURE_LINES = 30
};

static bool redirect(int from, int to)
{
    return !from || dup2(from, to) >= 0;
}

/* Returns only on failure, with errno set. */
static void become(const struct process_spec *spec, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, spec->death_signal ? spec->death_signal : SIGKILL);
    if (getppid() != parent)
        _exit(1);
    if (spec->variable)
        putenv((char *)spec->variable);
    if (spec->own_group)
        setpgid(0, 0);
    for (size_t i = 0; i < COUNT_OF(spec->shared) && spec->shared[i]; i++)
        fcntl(spec->shared[i], F_SETFD, 0);
    if (redirect(spec->input, STDIN_FILENO) && redirect(spec->output, STDOUT_FILENO) &&
        redirect(spec->errors, STDERR_FILENO) && (!spec->folder || chdir(spec->folder) == 0))
        execvp(spec->argv[0], (char *const *)spec->argv);
}

static struct error *spawn(const struct process_spec *spec, bool has_supervisor, pid_t *pid)
{
    /* A successful exec closes this pipe; a failed one sends errno through it. */
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return error_errno(errno, "cannot run %s", spec->argv[0]);
    /* If whoever started this program ignored the signal, no child's status could be read. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    *pid = fork();
    if (*pid == 0) {
        if (spec->withheld)
            close(spec->withheld);
        if (has_supervisor)
            parent = supervisor_fork(parent, report[1]);
        if (parent > 0)
            become(spec, parent);
        int cause = errno;
        _exit(write(report[1], &cause, sizeof(cause)) < 0 ? 126 : 127);
    }
    int code = *pid < 0 ? errno : 0;
    close(report[1]);
    if (!code && TEMP_FAILURE_RETRY(read(report[0], &code, sizeof(code))) > 0)
        process_wait(*pid);
    close(report[0]);
    return code ? error_errno(code, "cannot run %s", spec->argv[0]) : NULL;
}

struct error *process_start(const struct process_spec *spec, pid_t *pid)
{
    return spawn(spec, false, pid);
}

int process_wait(pid_t pid)
{
    int status = W_EXITCODE(1, 0);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status;
}

/* A file in memory, not a pipe: a child never waits for it to be read. */
static struct error *open_capture(int *fd)
{
    *fd = memfd_create("pmtap-output", MFD_CLOEXEC);
    return *fd < 0 ? error_errno(errno, "cannot create a file in memory") : NULL;
}

static struct error *read_capture(int fd, struct strbuf *out)
{
    lseek(fd, 0, SEEK_SET);
    return file_read_fd(fd, "the output of a program", SIZE_MAX / 2, out);
}

struct error *job_start(const struct process_spec *spec, struct job *job)
{
    *job = (struct job){.name = spec->argv[0]};
    TRY(open_capture(&job->log));
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    struct process_spec captured = *spec;
    captured.input = spec->input ? spec->input : nothing;
    captured.output = spec->output ? spec->output : job->log;
    captured.errors = job->log;
    struct error *error = spawn(&captured, !spec->is_alone, &job->pid);
    if (error)
        close(job->log);
    return error;
}

struct error *job_finish(struct job *job, struct strbuf *log)
{
    int status = process_wait(job->pid);
    AUTO_CLOSE int fd = job->log;
    AUTO_STRBUF struct strbuf printed = {0};
    TRY(read_capture(fd, &printed));
    if (log)
        strbuf_puts(log, strbuf_text(&printed));
    if (status == 0)
        return NULL;
    AUTO_FREE char *tail = text_tail(strbuf_text(&printed), FAILURE_LINES);
    const char *colon = *tail ? ":\n" : "";
    if (WIFSIGNALED(status))
        return error_new("%s was killed by signal %d%s%s", job->name, WTERMSIG(status), colon, tail);
    return error_new("%s failed with status %d%s%s", job->name, WEXITSTATUS(status), colon, tail);
}

void job_cancel(struct job *job)
{
    kill(job->pid, SUPERVISOR_CANCEL);
    process_wait(job->pid);
    close(job->log);
}

struct error *process_run(const struct process_spec *spec)
{
    struct job job;
    TRY(job_start(spec, &job));
    return job_finish(&job, NULL);
}

struct error *process_read(const struct process_spec *spec, struct strbuf *output)
{
    AUTO_CLOSE int capture = -1;
    TRY(open_capture(&capture));
    struct process_spec captured = *spec;
    captured.output = capture;
    TRY(process_run(&captured));
    return read_capture(capture, output);
}

const char *program_find(struct arena *arena, const char *name)
{
    const char *path = getenv("PATH");
    for (const char *folder = path ? path : "/usr/bin:/bin"; *folder;) {
        int length = (int)strcspn(folder, ":");
        AUTO_FREE char *file = xasprintf("%.*s/%s", length, folder, name);
        if (length && access(file, X_OK) == 0)
            return arena_strdup(arena, file);
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

struct error *program_require(const char *name, const char *packages)
{
    AUTO_ARENA struct arena arena = {0};
    if (program_find(&arena, name))
        return NULL;
    return error_hint(error_new("%s is needed, and is not installed", name), "on Debian: apt install %s",
                      packages);
}

unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

void argv_add(struct arena *arena, string_vec *argv, const char *const words[])
{
    for (; *words; words++)
        VEC_PUSH_IN(arena, argv, *words);
}

void argv_add_make(struct arena *arena, string_vec *argv)
{
    /* Under "make check", the outer make's options and variables must not reach this one. */
    argv_add(arena, argv, ARGV("env", "-u", "MAKEFLAGS", "-u", "MAKELEVEL", "-u", "MFLAGS", "LC_ALL=C"));
    argv_add(arena, argv, ARGV("make", "-s", arena_printf(arena, "-j%u", processor_count())));
}

const char *const *argv_finish(struct arena *arena, string_vec *argv)
{
    VEC_PUSH_IN(arena, argv, NULL);
    argv->count--;
    return argv->items;
}

char *text_head(const char *text, unsigned lines)
{
    size_t end = 0;
    while (text[end] && (text[end] != '\n' || (--lines && text[end + 1])))
        end++;
    return xstrndup(text, end);
}

char *text_tail(const char *text, unsigned lines)
{
    size_t end = strlen(text);
    while (end && text[end - 1] == '\n')
        end--;
    size_t start = end;
    while (start && (text[start - 1] != '\n' || --lines))
        start--;
    return xstrndup(text + start, end - start);
}
