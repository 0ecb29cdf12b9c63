// SPDX-License-Identifier: GPL-2.0-only
#include "guests/channel.h"

#include "base/kernel_log.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

enum {
    /* One wait counts for this much silence at most, so a pmtap that is held up never blames the guest. */
    TICK_MS = 100,
    CONSOLE_BYTES = 64 * 1024,
    CONSOLE_LINES = 60,
    FIRST_REPORT_LINES = 20,
};

void channel_send(struct channel *channel, enum agent_frame kind, const void *payload, size_t size)
{
    frame_encode(&channel->unsent, kind, payload, size);
}

/* Whether there was anything to read. */
static bool read_console(struct channel *channel)
{
    char bytes[16384];
    ssize_t got = recv(channel->qemu.console, bytes, sizeof(bytes), MSG_DONTWAIT);
    size_t start = channel->console.length;
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\t' || (bytes[i] >= ' ' && bytes[i] <= '~'))
            strbuf_putc(&channel->console, bytes[i]);
    }
    if (channel->show_console)
        fputs(strbuf_text(&channel->console) + start, stderr);
    if (channel->console.length > (size_t)2 * CONSOLE_BYTES)
        strbuf_drop_front(&channel->console, CONSOLE_BYTES);
    return got > 0;
}

static struct error *with_console(struct channel *channel, struct error *error)
{
    for (int i = 0; i < 64 && read_console(channel); i++)
        continue;
    const char *console = strbuf_text(&channel->console), *alarm = kernel_log_first_alarm(console);
    AUTO_FREE char *tail = text_tail(console, CONSOLE_LINES);
    AUTO_FREE char *cause = error->message;
    /* One fault leads to others, which push the line that names it out of the tail. */
    if (alarm && strstr(console, tail) > alarm) {
        AUTO_FREE char *head = text_head(alarm, FIRST_REPORT_LINES);
        error->message =
            xasprintf("%s; its first report starts:\n%s\nand its console ends with:\n%s", cause, head, tail);
    } else {
        error->message = xasprintf("%s; its console %s%s", cause, *tail ? "ends with:\n" : "is empty", tail);
    }
    return error;
}

static void heard(struct channel *channel)
{
    channel->silent_ms = 0;
    channel->pinged = false;
}

static struct error *read_port(struct channel *channel)
{
    char bytes[65536];
    ssize_t got = recv(channel->qemu.port, bytes, sizeof(bytes), MSG_DONTWAIT);
    if (got > 0) {
        frame_feed(&channel->answers, bytes, (size_t)got);
        heard(channel);
    } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
        struct error *error = with_console(channel, error_new("the guest ended without a status"));
        return qemu_explain_crash(&channel->qemu, error);
    }
    return NULL;
}

static void write_port(struct channel *channel)
{
    ssize_t sent =
        send(channel->qemu.port, channel->unsent.data, channel->unsent.length, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0)
        strbuf_drop_front(&channel->unsent, (size_t)sent);
}

/* A ping interrupts what is being measured, so it is sent only after a long silence. */
static struct error *note_silence(struct channel *channel, unsigned ms)
{
    unsigned limit_ms = channel->timeout * 1000;
    channel->silent_ms += ms;
    if (!channel->pinged && channel->silent_ms >= limit_ms / 4) {
        channel_send(channel, AGENT_PING, "", 0);
        channel->pinged = true;
        channel->silent_ms = 0;
    }
    if (channel->silent_ms < limit_ms)
        return NULL;
    struct error *error = error_new("the guest hung: it gave no answer for %u s", channel->timeout);
    return error_hint(with_console(channel, error), "if it is only slow, raise --vm-timeout");
}

static unsigned elapsed_ms(const struct timespec *start)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long ms =
        now.tv_sec * 1000LL + now.tv_nsec / 1000000 - (start->tv_sec * 1000LL + start->tv_nsec / 1000000);
    return ms < TICK_MS ? (unsigned)ms : TICK_MS;
}

static struct error *wait_once(struct channel *channel, bool *woken)
{
    enum {
        PORT,
        CONSOLE,
        WAKE
    };
    struct pollfd watched[] = {
        [PORT] = {.fd = channel->qemu.port, .events = channel->unsent.length ? POLLIN | POLLOUT : POLLIN},
        [CONSOLE] = {.fd = channel->qemu.console, .events = POLLIN},
        [WAKE] = {.fd = channel->wake_fd, .events = POLLIN},
    };
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (poll(watched, COUNT_OF(watched), TICK_MS) < 0 && errno != EINTR)
        return error_errno(errno, "cannot wait for the guest");
    unsigned waited = elapsed_ms(&start);

    *woken = watched[WAKE].revents;
    /* Console output is no sign of life: a kernel that is stuck says so again and again. */
    if (watched[CONSOLE].revents)
        read_console(channel);
    if (watched[PORT].revents & POLLOUT)
        write_port(channel);
    return watched[PORT].revents & ~POLLOUT ? read_port(channel) : note_silence(channel, waited);
}

struct error *channel_receive(struct channel *channel, struct frame *answer)
{
    for (bool woken = false; !woken;) {
        if (!frame_next(&channel->answers, answer))
            TRY(wait_once(channel, &woken));
        else if (answer->kind != AGENT_PING)
            return NULL;
    }
    *answer = (struct frame){0};
    return NULL;
}

void channel_close(struct channel *channel)
{
    qemu_stop(&channel->qemu);
    strbuf_free(&channel->unsent);
    strbuf_free(&channel->console);
    frame_reader_free(&channel->answers);
}
