// SPDX-License-Identifier: GPL-2.0-only
/* pmtap top: a child runs stat and sends each interval as JSON, so however that ends, the terminal is
 * restored. */
#include "base/file.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "cli/commands.h"
#include "cli/top_screen.h"
#include "options/presentation.h"
#include "results/merge.h"
#include "results/saved/saved.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum source {
    RESULTS,
    MESSAGES,
    SIGNALS,
    KEYS,
    SOURCE_COUNT,
};

enum {
    KEPT_MESSAGE_BYTES = 64 * 1024
};

struct top {
    struct selection selection;
    pid_t child;
    struct pollfd sources[SOURCE_COUNT];
    struct strbuf unread;
    struct strbuf messages;    /* the child's and the command's, while the screen hides them */
    struct top_screen *screen; /* from the first interval on */
    struct saved shown, whole;
    struct error *failure;
    bool was_stopped;
};

static _Noreturn void run_child(const struct options *options, int results, int messages)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* The command must not take the keys. */
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(results, STDOUT_FILENO) < 0 ||
        dup2(messages, STDERR_FILENO) < 0)
        _exit(1);
    struct options own = *options;
    own.format = "json";
    own.sort = own.min_share = NULL;
    own.top = 0;
    exit(cmd_stat(&own));
}

static struct error *start_child(struct top *top, const struct options *options)
{
    int results[2], messages[2];
    if (pipe2(results, O_CLOEXEC) != 0 || pipe2(messages, O_CLOEXEC) != 0 || (top->child = fork()) < 0)
        return error_errno(errno, "cannot start measuring");
    if (!top->child) {
        close(results[0]);
        close(messages[0]);
        run_child(options, results[1], messages[1]);
    }
    close(results[1]);
    close(messages[1]);
    top->sources[RESULTS].fd = results[0];
    top->sources[MESSAGES].fd = messages[0];
    return NULL;
}

static void stop(struct top *top)
{
    kill(top->child, SIGTERM);
    top->was_stopped = true;
}

static void draw(struct top *top)
{
    const char *text = strbuf_text(&top->messages);
    size_t end = top->messages.length;
    while (end && text[end - 1] == '\n')
        end--;
    const char *before = memrchr(text, '\n', end), *start = before ? before + 1 : text;
    AUTO_FREE char *last_line = xstrndup(start, (size_t)(text + end - start));
    if (top->screen)
        top_screen_draw(top->screen, &top->shown.profile, top->was_stopped ? "Stopping..." : last_line);
}

static struct error *take_result(struct top *top, const char *text, size_t size)
{
    AUTO_SAVED struct saved saved;
    TRY(saved_parse("an interval", text, size, &saved));
    const bool is_interval = saved.profile.interval.number;
    if (is_interval && top->screen && top_screen_is_paused(top->screen))
        return NULL;
    struct saved *place = is_interval ? &top->shown : &top->whole, old = *place;
    *place = saved;
    saved = old;
    if (is_interval && !top->screen && !top->failure) {
        TRY(top_screen_open(&top->selection, &top->screen));
        top->sources[KEYS].fd = STDIN_FILENO;
    }
    return NULL;
}

static void read_source(struct pollfd *source, struct strbuf *text)
{
    char bytes[65536];
    const ssize_t got = TEMP_FAILURE_RETRY(read(source->fd, bytes, sizeof(bytes)));
    if (got > 0) {
        strbuf_append(text, bytes, (size_t)got);
    } else {
        close(source->fd);
        source->fd = -1;
    }
}

static void read_results(struct top *top)
{
    read_source(&top->sources[RESULTS], &top->unread);
    for (const char *end; (end = memchr(strbuf_text(&top->unread), '\n', top->unread.length));) {
        const size_t size = (size_t)(end + 1 - top->unread.data);
        struct error *error = take_result(top, top->unread.data, size);
        strbuf_drop_front(&top->unread, size);
        if (error) {
            error_free(top->failure);
            top->failure = error;
            stop(top);
        }
    }
}

static void pass_on_messages(struct top *top)
{
    error_free(file_write_fd(STDERR_FILENO, "standard error", top->messages.data, top->messages.length));
    strbuf_free(&top->messages);
}

static void read_messages(struct top *top)
{
    read_source(&top->sources[MESSAGES], &top->messages);
    if (!top->screen)
        pass_on_messages(top);
    else if (top->messages.length > KEPT_MESSAGE_BYTES)
        strbuf_drop_front(&top->messages, top->messages.length - KEPT_MESSAGE_BYTES);
}

/* A change of size comes as a key too, but with nothing to read. */
static void read_keys(struct top *top)
{
    if (top->sources[KEYS].revents & (POLLHUP | POLLERR)) {
        top->sources[KEYS].fd = -1;
        stop(top);
    }
    for (enum top_key key; top->screen && (key = top_screen_read_key(top->screen)) != TOP_NO_KEY; draw(top))
        if (key == TOP_QUIT)
            stop(top);
}

static void follow_child(struct top *top, const struct stop_signals *signals)
{
    struct pollfd *sources = top->sources;
    sources[SIGNALS].fd = signals->fd;
    while (sources[RESULTS].fd >= 0) {
        const bool has_news = poll(sources, SOURCE_COUNT, -1) > 0;
        if (has_news && sources[MESSAGES].revents)
            read_messages(top);
        if (has_news && sources[RESULTS].revents)
            read_results(top);
        if (stop_signals_take(signals))
            stop(top);
        read_keys(top);
        draw(top);
    }
    /* What the command left running may keep this open, so only what is there is taken. */
    for (int turns = 0; turns < 16 && poll(&sources[MESSAGES], 1, 0) > 0; turns++)
        read_messages(top);
}

static struct error *print_whole_run(const struct options *options, const struct profile *profile,
                                     bool merges)
{
    AUTO_ARENA struct arena arena = {0};
    struct presenter presenter;
    struct presentation presentation = options_presentation(options, RESULT_PROFILE);
    presentation.save = NULL;
    presentation.selection.sort = options->sort ?: "total";
    TRY(presenter_open(&presenter, &presentation));
    struct profile whole = merges ? merge_keys(&arena, profile) : *profile;
    /* The child has told of these. */
    whole.losses = (struct losses){0};
    presenter_result(&presenter, &whole);
    return presenter_close(&presenter);
}

static int run_on_screen(struct options *options, const char *usual_split)
{
    const bool merges = !options->split && !options->slowest;
    options->split = options->split ?: usual_split;
    struct top top = {.selection = options_presentation(options, RESULT_PROFILE).selection};
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        top.sources[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    struct stop_signals signals;
    struct error *error = start_child(&top, options) ?: stop_signals_open(&signals);
    if (error)
        return error_report(error);
    follow_child(&top, &signals);
    const int ending = process_wait(top.child);
    top_screen_close(top.screen);
    stop_signals_close(&signals);
    pass_on_messages(&top);
    int status = error_report(top.failure) | (WIFEXITED(ending) ? WEXITSTATUS(ending) : 0);
    if (WIFSIGNALED(ending) && !top.was_stopped)
        status = error_report(error_new("the measuring process was killed: %s", strsignal(WTERMSIG(ending))));
    if (top.whole.profile.events.count)
        status |= error_report(print_whole_run(options, &top.whole.profile, merges));
    saved_free(&top.shown);
    saved_free(&top.whole);
    strbuf_free(&top.unread);
    return status;
}

static bool has_screen(const struct options *options)
{
    const char *terminal = getenv("TERM");
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && terminal && *terminal &&
           strcmp(terminal, "dumb") != 0 && !options->output &&
           format_find(options->format) == format_find("table") && options->last_pass == 5;
}

int cmd_top(const struct options *options)
{
    static const char *system_calls[] = {"sys_*"};
    struct options own = *options;
    own.interval = own.interval ?: "1";
    if (!options->operands.count)
        own.operands = (string_vec){.items = system_calls, .count = 1};
    /* Every system call has the same caller. */
    return has_screen(options) ? run_on_screen(&own, options->operands.count ? "caller" : "process")
                               : cmd_stat(&own);
}
