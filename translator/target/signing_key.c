// SPDX-License-Identifier: GPL-2.0-only
#include "target/signing_key.h"

#include "base/tree.h"

#include <string.h>
#include <unistd.h>

static const struct signing_key usual_keys[] = {
    {"/var/lib/shim-signed/mok/MOK.priv", "/var/lib/shim-signed/mok/MOK.der"}, /* Ubuntu's DKMS */
    {"/var/lib/dkms/mok.key", "/var/lib/dkms/mok.pub"},
    {"/etc/pki/akmods/private/private_key.priv", "/etc/pki/akmods/certs/public_key.der"},
};

/* The file is a shell script, of which only plain assignments are understood. */
static void read_settings(struct arena *arena, const char *path, struct signing_key *chosen)
{
    char *lines = file_read_value(arena, path);
    for (char *line; (line = strsep(&lines, "\n"));) {
        line += strspn(line, " \t");
        const char *name = strsep(&line, "=");
        const char **setting = strcmp(name, "mok_signing_key") == 0   ? &chosen->key
                               : strcmp(name, "mok_certificate") == 0 ? &chosen->certificate
                                                                      : NULL;
        if (!setting || !line)
            continue;
        bool is_quoted = *line == '"' || *line == '\'';
        line += is_quoted;
        *setting = strsep(&line, is_quoted ? "\"'" : " \t#");
    }
}

static bool take(struct arena *arena, const char *root, const struct signing_key *candidate,
                 struct signing_key *found)
{
    if (!candidate->key || !candidate->certificate)
        return false;
    const struct signing_key rooted = {arena_printf(arena, "%s%s", root, candidate->key),
                                       arena_printf(arena, "%s%s", root, candidate->certificate)};
    if (access(rooted.key, R_OK) != 0 || access(rooted.certificate, R_OK) != 0)
        return false;
    *found = rooted;
    return true;
}

bool signing_key_find(struct arena *arena, const char *root, struct signing_key *found)
{
    const char *settings = arena_printf(arena, "%s/etc/dkms/framework.conf", root);
    struct signing_key chosen = {0};
    string_vec more = {0};
    read_settings(arena, settings, &chosen);
    error_free(folder_list(arena, arena_printf(arena, "%s.d", settings), &more));
    VEC_EACH(name, &more) {
        if (has_suffix(*name, ".conf"))
            read_settings(arena, arena_printf(arena, "%s.d/%s", settings, *name), &chosen);
    }
    bool is_found = take(arena, root, &chosen, found);
    for (size_t i = 0; !is_found && i < COUNT_OF(usual_keys); i++)
        is_found = take(arena, root, &usual_keys[i], found);
    return is_found;
}
