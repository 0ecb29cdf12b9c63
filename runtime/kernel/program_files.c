// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/program_files.h"

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/namei.h>

int pt_file_hold(const char *name, struct path *held)
{
    struct path path;
    const int error = kern_path(name, LOOKUP_FOLLOW, &path);

    if (error)
        return error;
    *held = path;
    return d_is_reg(path.dentry) ? 0 : -EINVAL;
}

void pt_file_release(struct path *held)
{
    if (held->dentry)
        path_put(held);
    *held = (struct path){};
}

int pt_file_check(const struct path *path, const struct pt_file_version *version)
{
    struct file *file = dentry_open(path, O_RDONLY | O_LARGEFILE, current_cred());
    loff_t position = version->offset;
    u32 word = 0;
    bool is_same;

    if (IS_ERR(file))
        return PTR_ERR(file);
    is_same = i_size_read(file_inode(file)) == version->size &&
              kernel_read(file, &word, sizeof(word), &position) > 0 && word == version->word;
    fput(file);
    return is_same ? 0 : -ESTALE;
}
