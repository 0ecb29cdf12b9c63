// SPDX-License-Identifier: GPL-2.0-only
#include "guests/session.h"

#include "base/stop_signals.h"
#include "base/tree.h"
#include "options/options.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    PUT_BYTES = 1 << 20,
    /* timeout(1) and a terminal may each signal twice at once; a signal this much later means "give up". */
    INSIST_SECONDS = 5,
};

/* What to do with the answers that come before AGENT_DONE. */
struct listener {
    const char *root;
    const struct guest_command *command;
    struct stop_signals signals;
    time_t first_signal;
    bool stopping;
};

static struct error *store_file(const char *root, const struct frame *answer)
{
    size_t length = strnlen(answer->payload, answer->size);
    if (!root || length == answer->size || strstr(answer->payload, ".."))
        return error_new("the guest sent a file that was not asked for");
    AUTO_FREE char *path = xasprintf("%s/%s", root, answer->payload);
    return file_install(path, answer->payload + length + 1, answer->size - length - 1);
}

static void stop_command(struct session *session, struct listener *listener)
{
    if (!listener->stopping)
        channel_send(&session->channel, listener->command->stop_children ? AGENT_STOP_GROUP : AGENT_STOP, "",
                     0);
    listener->stopping = true;
}

static struct error *take_signal(struct session *session, struct listener *listener)
{
    if (!stop_signals_take(&listener->signals))
        return NULL;
    if (!listener->first_signal)
        listener->first_signal = time(NULL);
    if (time(NULL) - listener->first_signal > INSIST_SECONDS)
        return error_new("interrupted again: the guest was ended before it had finished");
    stop_command(session, listener);
    return NULL;
}

static struct error *take_command_answer(struct session *session, struct listener *listener,
                                         const struct frame *answer)
{
    const struct guest_command *command = listener->command;
    if (answer->kind == 0)
        return take_signal(session, listener);
    if (answer->kind == AGENT_STDERR)
        return file_write_fd(STDERR_FILENO, "to standard error", answer->payload, answer->size);
    if (!command->on_output)
        return file_write_fd(STDOUT_FILENO, "to standard output", answer->payload, answer->size);
    if (!command->on_output(command->context, answer->payload, answer->size))
        stop_command(session, listener);
    if (command->input && command->input->length) {
        channel_send(&session->channel, AGENT_INPUT, command->input->data, command->input->length);
        strbuf_truncate(command->input, 0);
    }
    return NULL;
}

static struct error *await_result(struct session *session, struct listener *listener, int32_t *result)
{
    strbuf_truncate(&session->text, 0);
    for (;;) {
        struct frame answer;
        TRY(channel_receive(&session->channel, &answer));
        if (answer.kind == AGENT_DONE && answer.size == sizeof(*result)) {
            memcpy(result, answer.payload, sizeof(*result));
            return NULL;
        }
        if (answer.kind == AGENT_TEXT)
            strbuf_append(&session->text, answer.payload, answer.size);
        else if (answer.kind == AGENT_FILE)
            TRY(store_file(listener->root, &answer));
        else if (listener->command &&
                 (!answer.kind || answer.kind == AGENT_STDOUT || answer.kind == AGENT_STDERR))
            TRY(take_command_answer(session, listener, &answer));
        else
            return error_new("the guest sent an unexpected answer (%u)", answer.kind);
    }
}

static struct error *request(struct session *session, enum agent_frame kind, const void *payload, size_t size,
                             int32_t *result)
{
    channel_send(&session->channel, kind, payload, size);
    return await_result(session, &(struct listener){0}, result);
}

struct error *session_boot(struct session *session, const struct qemu_config *config, unsigned timeout)
{
    struct channel *channel = &session->channel;
    channel->wake_fd = -1;
    channel->show_console = config->verbose;
    /* A short limit is meant for the run, not for the boot; and until the agent is up, nothing hears a ping.
     */
    channel->timeout = timeout > VM_DEFAULT_TIMEOUT ? timeout : VM_DEFAULT_TIMEOUT;
    channel->pinged = true;
    int32_t result;
    TRY(qemu_start(config, &channel->qemu));
    if (!config->state)
        TRY(await_result(session, &(struct listener){0}, &result));
    TRY(request(session, AGENT_SET_TIME, &(int64_t){time(NULL)}, sizeof(int64_t), &result));
    channel->timeout = timeout;
    /* A boot's notes on CPU flaws would pass for the first report of a later fault. */
    strbuf_truncate(&channel->console, 0);
    return NULL;
}

void session_close(struct session *session)
{
    if (session->channel.timeout)
        channel_close(&session->channel);
    strbuf_free(&session->text);
    *session = (struct session){0};
}

struct error *session_put(struct session *session, const char *path, mode_t mode, const struct strbuf *bytes)
{
    size_t done = 0;
    do {
        size_t size = bytes->length - done < PUT_BYTES ? bytes->length - done : PUT_BYTES;
        AUTO_STRBUF struct strbuf payload = {0};
        strbuf_append(&payload, &(struct agent_put){mode, done > 0}, sizeof(struct agent_put));
        strbuf_append(&payload, path, strlen(path) + 1);
        strbuf_append(&payload, strbuf_text(bytes) + done, size);
        int32_t result = 0;
        TRY(request(session, AGENT_PUT, payload.data, payload.length, &result));
        if (result < 0)
            return error_errno(-result, "cannot create %s in the guest", path);
        done += size;
    } while (done < bytes->length);
    return NULL;
}

struct error *session_load(struct session *session, const char *path)
{
    int32_t result = 0;
    TRY(request(session, AGENT_LOAD, path, strlen(path) + 1, &result));
    if (result == 0)
        return NULL;
    return error_hint(error_errno(-result, "the guest cannot load %s", basename(path)),
                      "its log ends with:\n%s", strbuf_text(&session->text));
}

struct error *session_get(struct session *session, const char *pattern, const char *root)
{
    int32_t result;
    channel_send(&session->channel, AGENT_GET, pattern, strlen(pattern) + 1);
    return await_result(session, &(struct listener){.root = root}, &result);
}

struct error *session_run(struct session *session, const struct guest_command *command, int *status)
{
    AUTO_STRBUF struct strbuf words = {0};
    for (const char *const *word = command->argv; *word; word++)
        strbuf_append(&words, *word, strlen(*word) + 1);
    channel_send(&session->channel, command->input ? AGENT_RUN_WITH_INPUT : AGENT_RUN, words.data,
                 words.length);

    struct listener listener = {.command = command};
    TRY(stop_signals_open(&listener.signals));
    session->channel.wake_fd = listener.signals.fd;
    struct error *error = await_result(session, &listener, status);
    session->channel.wake_fd = -1;
    stop_signals_close(&listener.signals);
    if (!error && *status < 0)
        return error_errno(-*status, "the guest cannot run %s", command->argv[0]);
    return error;
}

struct error *session_finish(struct session *session, const string_vec *expected_modules)
{
    AUTO_STRBUF struct strbuf names = {0};
    VEC_EACH(name, expected_modules)
        strbuf_printf(&names, " %s ", *name);
    int32_t result;
    TRY(request(session, AGENT_FINISH, strbuf_text(&names), names.length, &result));
    if (!session->text.length)
        return NULL;
    return error_new("the guest failed: %.*s", (int)session->text.length - 1, session->text.data);
}
