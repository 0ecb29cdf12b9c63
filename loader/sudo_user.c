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

bool sudo_user_find(struct sudo_user *user)
{
    user->name = getenv("SUDO_USER");
    return geteuid() == 0 && user->name && read_id("SUDO_UID", &user->uid) &&
           read_id("SUDO_GID", &user->gid) && user->uid != 0;
}

static int take_groups(const struct sudo_user *user)
{
    AUTO_VEC VEC(gid_t) groups = {0};
    VEC_PUSH(&groups, user->gid);
    FILE *file = fopen("/etc/group", "re");
    for (const struct group *group; file && (group = fgetgrent(file));)
        for (char **member = group->gr_mem; *member; member++)
            if (strcmp(*member, user->name) == 0 && group->gr_gid != user->gid)
                VEC_PUSH(&groups, group->gr_gid);
    if (file)
        fclose(file);
    return setgroups(groups.count, groups.items);
}

static void take_home(const struct sudo_user *user)
{
    setenv("HOME", getenv("SUDO_HOME") ?: "/", true);
    FILE *file = fopen("/etc/passwd", "re");
    for (const struct passwd *entry; file && (entry = fgetpwent(file));)
        if (entry->pw_uid == user->uid)
            setenv("HOME", entry->pw_dir, true);
    if (file)
        fclose(file);
}

struct error *sudo_user_become(const struct sudo_user *user)
{
    if (take_groups(user) != 0 || setgid(user->gid) != 0 || setuid(user->uid) != 0)
        return error_errno(errno, "cannot run the command as %s", user->name);
    take_home(user);
    setenv("USER", user->name, true);
    setenv("LOGNAME", user->name, true);
    return NULL;
}
