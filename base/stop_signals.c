// SPDX-License-Identifier: GPL-2.0-only
#include "base/stop_signals.h"

#include <errno.h>
#include <sys/signalfd.h>
#include <unistd.h>

struct error *stop_signals_open(struct stop_signals *signals)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* nohup asks for SIGHUP to be ignored, and a blocked signal would be delivered all the same. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);

    signals->fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signals->fd < 0)
        return error_errno(errno, "cannot catch signals");
    sigprocmask(SIG_BLOCK, &set, &signals->old_mask);
    return NULL;
}

static bool any_came;

bool stop_signals_take(const struct stop_signals *signals)
{
    struct signalfd_siginfo pending[3];
    bool came = read(signals->fd, pending, sizeof(pending)) > 0;
    any_came |= came;
    return came;
}

bool stop_signals_came(void)
{
    return any_came;
}

void stop_signals_close(struct stop_signals *signals)
{
    stop_signals_take(signals);
    close(signals->fd);
    sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
}
