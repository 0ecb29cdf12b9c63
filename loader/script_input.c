// SPDX-License-Identifier: GPL-2.0-only
#include "loader/script_input.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 4096
};

/* A handler takes at most one string at a time. False once the run is over. */
static bool hand_over(int file, const char *bytes, size_t count)
{
    for (ssize_t taken; file >= 0 && count; bytes += taken, count -= (size_t)taken)
        if ((taken = write(file, bytes, count)) <= 0)
            return false;
    return true;
}

/* On a thread of its own, since a handler may wait for the main one to read its output. */
static void *feed(void *context)
{
    const struct script_input *input = context;
    char line[LONGEST_LINE];
    size_t length = 0;
    struct pollfd sources[] = {{STDIN_FILENO, .events = POLLIN}, {input->ending, .events = POLLIN}};
    while (TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), -1)) > 0 && !sources[1].revents &&
           read(STDIN_FILENO, &line[length], 1) == 1) {
        if (!hand_over(input->characters, &line[length], 1))
            return NULL;
        if (line[length++] == '\n' || length == sizeof(line)) {
            if (!hand_over(input->lines, line, length))
                return NULL;
            length = 0;
        }
    }
    hand_over(input->lines, line, length);
    return NULL;
}

static struct error *open_file(const struct manifest *manifest, const char *module, const char *name,
                               int *file)
{
    AUTO_FREE char *point = xasprintf("procfs(\"%s\").write", name);
    AUTO_FREE char *path = xasprintf("/proc/systemtap/%s/%s", module, name);
    VEC_EACH(site, &manifest->sites)
        if (*file < 0 && strcmp(site->point, point) == 0 && (*file = open(path, O_WRONLY | O_CLOEXEC)) < 0)
            return error_errno(errno, "cannot pass the standard input to %s", path);
    return NULL;
}

/* Each key then comes at once, and is the script's to show. */
static void take_keys(struct script_input *input)
{
    if (tcgetattr(STDIN_FILENO, &input->terminal) != 0)
        return;
    struct termios changed = input->terminal;
    changed.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    changed.c_cc[VMIN] = 1;
    input->has_changed_terminal = tcsetattr(STDIN_FILENO, TCSANOW, &changed) == 0;
}

struct error *script_input_start(struct script_input *input, const struct manifest *manifest,
                                 const char *module)
{
    *input = (struct script_input){.characters = -1, .lines = -1, .ending = -1, .has_files = true};
    TRY(open_file(manifest, module, "__input_char", &input->characters));
    TRY(open_file(manifest, module, "__input_line", &input->lines));
    if (input->characters < 0 && input->lines < 0)
        return NULL;
    input->ending = eventfd(0, EFD_CLOEXEC);
    const int code = input->ending < 0 ? errno : pthread_create(&input->thread, NULL, feed, input);
    if (code)
        return error_errno(code, "cannot start a thread for the standard input");
    input->is_running = true;
    if (input->characters >= 0)
        take_keys(input);
    return NULL;
}

void script_input_stop(struct script_input *input)
{
    if (input->is_running) {
        eventfd_write(input->ending, 1);
        pthread_join(input->thread, NULL);
    }
    if (input->has_files) {
        cleanup_close(&input->characters);
        cleanup_close(&input->lines);
        cleanup_close(&input->ending);
    }
    if (input->has_changed_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &input->terminal);
    *input = (struct script_input){0};
}
