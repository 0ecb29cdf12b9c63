// SPDX-License-Identifier: GPL-2.0-only
#include "loader/sudo_user.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_id(const char *variable, unsigned *id)
{
    const char *text = getenv(variable) ?: "";
    unsigned long number = strtoul(text, NULL, 10);
    *id = (unsigned)number;
    return *text && !text[strspn(text, "0123456789")] && number < (uid_t)-1;
}

bool caller_find(struct caller *caller)
{
    caller->name = getenv("SUDO_USER");
    return geteuid() == 0 && caller->name && read_id("SUDO_UID", &caller->uid) &&
           read_id("SUDO_GID", &caller->gid) && caller->uid != 0;
}

static int take_groups(const struct caller *caller)
{
    AUTO_VEC VEC(gid_t) groups = {0};
    VEC_PUSH(&groups, caller->gid);
    FILE *file = fopen("/etc/group", "re");
    for (const struct group *group; file && (group = fgetgrent(file));)
        for (char **member = group->gr_mem; *member; member++)
            if (strcmp(*member, caller->name) == 0 && group->gr_gid != caller->gid)
                VEC_PUSH(&groups, group->gr_gid);
    if (file)
        fclose(file);
    return setgroups(groups.count, groups.items);
}

static void take_home(const struct caller *caller)
{
    setenv("HOME", getenv("SUDO_HOME") ?: "/", true);
    FILE *file = fopen("/etc/passwd", "re");
    for (const struct passwd *user; file && (user = fgetpwent(file));)
        if (user->pw_uid == caller->uid)
            setenv("HOME", user->pw_dir, true);
    if (file)
        fclose(file);
}

struct error *caller_become(const struct caller *caller)
{
    if (take_groups(caller) != 0 || setgid(caller->gid) != 0 || setuid(caller->uid) != 0)
        return error_errno(errno, "cannot run the command as %s", caller->name);
    take_home(caller);
    setenv("USER", caller->name, true);
    setenv("LOGNAME", caller->name, true);
    return NULL;
}
