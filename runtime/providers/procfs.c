// SPDX-License-Identifier: GPL-2.0-only
/* Files under /proc/systemtap/MODULE. The task that reads or writes one runs its handlers. */
#include "providers/provider.h"

#include "compat/proc_fs.h"
#include "kernel/handlers.h"

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/namei.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#define PARENT "systemtap"

/* $value. */
struct text {
    size_t length, size;
    bool is_made;
    char bytes[];
};

/* Guards `value`, and the text of each open file. */
static DEFINE_MUTEX(lock);
static struct text *value;
static struct proc_dir_entry *folder;
static bool closing;

static bool has_value(struct pt_context *c, u32 where)
{
    if (c->site->family != PT_FAMILY_PROCFS)
        pt_fail(c, where, "only a procfs probe has a $value");
    return c->site->family == PT_FAMILY_PROCFS;
}

void pt_procfs_value(struct pt_context *c, pt_u32 where, char *out)
{
    pt_string_copy(c, where, out, has_value(c, where) ? value->bytes : "");
}

void pt_procfs_put(struct pt_context *c, pt_u32 where, const char *text, bool appends)
{
    size_t start;

    if (!has_value(c, where))
        return;
    start = appends ? value->length : 0;
    if (strscpy(value->bytes + start, text, value->size - start) < 0)
        pt_string_note_cut(c, where);
    value->length = start + strlen(value->bytes + start);
}

static struct text *text_new(size_t size)
{
    struct text *text = kvzalloc(sizeof(*text) + size, GFP_KERNEL);

    if (text)
        text->size = size;
    return text;
}

static struct pt_live_site *site_of(const char *path, bool writes)
{
    EACH_SITE_OF(live, PT_FAMILY_PROCFS)
        if (live->site->procfs.is_write == writes && strcmp(live->site->procfs.path, path) == 0)
            return live;
    return NULL;
}

/* The files exist while `begin` runs, and whoever has seen its output may already be using them. */
static int run(struct pt_live_site *live, struct text *text)
{
    while (!READ_ONCE(pt_running)) {
        if (pt_session_stopped() || READ_ONCE(closing))
            return -EIO;
        if (msleep_interruptible(1))
            return -ERESTARTSYS;
    }
    value = text;
    pt_run_in_process(live, NULL);
    return 0;
}

static int on_open(struct inode *inode, struct file *file)
{
    struct pt_live_site *reader = site_of(pde_data(inode), false);

    if ((file->f_mode & FMODE_WRITE) && !site_of(pde_data(inode), true))
        return -EACCES;
    if (!(file->f_mode & FMODE_READ))
        return 0;
    if (!reader)
        return -EACCES;
    file->private_data = text_new(reader->site->procfs.buffer_size ?: pt_script.limits.string_size);
    return file->private_data ? 0 : -ENOMEM;
}

/* The text is made once for each time that the file is opened, however it is read. */
static ssize_t on_read(struct file *file, char __user *buffer, size_t count, loff_t *position)
{
    struct text *text = file->private_data;
    int error = mutex_lock_killable(&lock);

    if (error)
        return error;
    if (!text->is_made)
        error = run(site_of(pde_data(file_inode(file)), false), text);
    text->is_made = !error;
    mutex_unlock(&lock);
    return error ?: simple_read_from_buffer(buffer, count, position, text->bytes, text->length);
}

/* What a string cannot hold is left for the writer's next call. */
static ssize_t on_write(struct file *file, const char __user *buffer, size_t count, loff_t *position)
{
    struct text *text = text_new(pt_script.limits.string_size);
    int error;

    if (!text)
        return -ENOMEM;
    count = text->length = min(count, text->size - 1);
    error = copy_from_user(text->bytes, buffer, count) ? -EFAULT : mutex_lock_killable(&lock);
    if (!error) {
        error = run(site_of(pde_data(file_inode(file)), true), text);
        mutex_unlock(&lock);
    }
    kvfree(text);
    return error ?: count;
}

static int on_release(struct inode *inode, struct file *file)
{
    kvfree(file->private_data);
    return 0;
}

static const struct proc_ops procfs_operations = {.proc_open = on_open,
                                                  .proc_read = on_read,
                                                  .proc_write = on_write,
                                                  .proc_lseek = default_llseek,
                                                  .proc_release = on_release};

/*
 * Other runs share the parent, so it is never removed. Making an entry twice draws a warning, so runs must
 * take turns, and each is a module of its own: the lock of the kernel's parameters is one that they can all
 * name.
 */
static int make_own_folder(void)
{
    char name[sizeof(PARENT "/") + MODULE_NAME_LEN];
    struct path existing;

    kernel_param_lock(NULL);
    if (kern_path("/proc/" PARENT, 0, &existing) == 0)
        path_put(&existing);
    else
        proc_mkdir(PARENT, NULL);
    kernel_param_unlock(NULL);
    snprintf(name, sizeof(name), "%s/%s", PARENT, THIS_MODULE->name);
    folder = proc_mkdir(name, NULL);
    return folder ? 0 : -ENOMEM;
}

/* Whether an earlier site's path starts with so many bytes of this one's. */
static bool is_made(const struct pt_live_site *this, size_t length)
{
    EACH_SITE_OF(live, PT_FAMILY_PROCFS)
        if (live < this && strncmp(live->site->procfs.path, this->site->procfs.path, length) == 0)
            return true;
    return false;
}

static int make_folders(const struct pt_live_site *live)
{
    const char *path = live->site->procfs.path;

    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *name = kstrndup(path, slash - path, GFP_KERNEL);
        bool exists = name && (is_made(live, slash - path + 1) || proc_mkdir(name, folder));

        kfree(name);
        if (!exists)
            return -ENOMEM;
    }
    return 0;
}

static int make_file(const struct pt_live_site *live)
{
    const struct pt_site *site = live->site;
    const struct pt_live_site *other = site_of(site->procfs.path, !site->procfs.is_write);
    umode_t mode = S_IFREG | site->procfs.mode | (other ? other->site->procfs.mode : 0);
    int error = folder ? 0 : make_own_folder();

    if (error || (other && other < live))
        return error;
    /* With no bits at all, procfs would let everyone read. */
    if (mode == S_IFREG)
        mode |= S_IXUSR;
    return make_folders(live)
               ?: proc_create_data(site->procfs.path, mode, folder, &procfs_operations,
                                   (void *)site->procfs.path)
                  ? 0
                  : -ENOMEM;
}

static int attach_files(void)
{
    EACH_SITE_OF(live, PT_FAMILY_PROCFS) {
        int error = PT_FALLIBLE(make_file(live));

        live->report.refusal = -error;
        if (error)
            return error;
    }
    return 0;
}

static void detach_files(void)
{
    WRITE_ONCE(closing, true);
    proc_remove(folder);
    folder = NULL;
}

const struct pt_provider pt_procfs_provider = {.attach = attach_files, .detach = detach_files};
