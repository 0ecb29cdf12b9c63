// SPDX-License-Identifier: GPL-2.0-only
#include "guests/snapshot.h"

#include "base/cache.h"
#include "base/file.h"
#include "guests/monitor.h"

#include <unistd.h>

enum {
    SNAPSHOT_LIMIT = 40 /* of about 100 MB each */
};

/* The name tells how QEMU takes it, which would cost a start of QEMU to ask each time. */
static const char *const state_names[] = {"state", "state-by-name"};

struct first_boot {
    const struct qemu_config *config;
    unsigned timeout;
};

/* An entry without a state records that this QEMU cannot save one. */
static struct error *fill_snapshot(void *context, const char *draft)
{
    const struct first_boot *boot = context;
    AUTO_SESSION struct session session = {0};
    TRY(session_boot(&session, boot->config, boot->timeout));
    const bool by_name = qemu_takes_state_by_name(boot->config->platform);
    AUTO_FREE char *state = xasprintf("%s/%s", draft, state_names[by_name]);
    struct error *error = monitor_save_state(session.channel.qemu.monitor, state, by_name);
    if (error) {
        notice("warning: this guest will boot anew for each run, since its state cannot be saved: %s",
               error->message);
        unlink(state);
    }
    error_free(error);
    return NULL;
}

struct error *snapshot_boot(struct session *session, const struct qemu_config *config, unsigned timeout)
{
    if (config->verbose)
        return session_boot(session, config, timeout);

    AUTO_ARENA struct arena arena = {0};
    struct digest key = qemu_digest(config);
    const char *folder = NULL;
    TRY(cache_get(&arena,
                  &(struct cache_entry){"snapshots", digest_text(&key).hex, fill_snapshot,
                                        &(struct first_boot){config, timeout}, .limit = SNAPSHOT_LIMIT},
                  &folder));
    struct qemu_config restoring = *config;
    restoring.state_by_name = file_exists(arena_printf(&arena, "%s/%s", folder, state_names[true]));
    restoring.state = arena_printf(&arena, "%s/%s", folder, state_names[restoring.state_by_name]);
    if (file_exists(restoring.state)) {
        struct error *error = session_boot(session, &restoring, timeout);
        if (!error)
            return NULL;
        notice("warning: booting anew, since the guest's saved state is unusable: %s", error->message);
        error_free(error);
        folder_remove(folder);
        session_close(session);
    }
    return session_boot(session, config, timeout);
}
