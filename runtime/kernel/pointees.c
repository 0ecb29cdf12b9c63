// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/pointees.h"

#include "kernel/foreign_memory.h"

#include <linux/dcache.h>
#include <linux/fs.h>
#include <linux/mount.h>
#include <linux/sched.h>

#define FETCH(out, place) (!pt_read_foreign(out, PT_KERNEL_SPACE, (unsigned long)(place), sizeof(*(out))))

/* The start of struct mount, which is private to fs/. cross_mount checks what it finds there. */
struct mount_head {
    struct hlist_node hash;
    struct mount_head *parent;
    struct dentry *mount_point;
    struct vfsmount mnt;
};

static bool fetch_text(char *out, u64 address, u32 size)
{
    const enum pt_address_space space = (s64)address < 0 ? PT_KERNEL_SPACE : PT_USER_SPACE;

    for (u32 i = 0; i < size - 1; i++) {
        if (pt_read_foreign(out + i, space, address + i, 1))
            return false;
        if (!out[i])
            return true;
    }
    memcpy(out + size - sizeof("..."), "...", sizeof("..."));
    return true;
}

/* Moves to where the file system is mounted, or clears `mnt` at the top. */
static bool cross_mount(struct path *path)
{
    struct mount_head *mount = container_of(path->mnt, struct mount_head, mnt), *parent;
    struct super_block *of_parent, *of_dentry;

    if (!FETCH(&parent, &mount->parent) || !FETCH(&path->dentry, &mount->mount_point) ||
        !FETCH(&of_parent, &parent->mnt.mnt_sb) || !FETCH(&of_dentry, &path->dentry->d_sb))
        return false;
    path->mnt = parent == mount ? NULL : &parent->mnt;
    return of_parent == of_dentry;
}

/* Such as a pipe: "pipe:[1234]". */
static bool describe_placeless(struct dentry *dentry, char *out)
{
    char system[32], name[32];
    const unsigned char *name_address;
    const char *system_address;
    struct file_system_type *type;
    struct super_block *sb;
    struct inode *inode;
    unsigned long number;
    size_t length;

    if (!FETCH(&sb, &dentry->d_sb) || !FETCH(&type, &sb->s_type) || !FETCH(&system_address, &type->name) ||
        !FETCH(&name_address, &dentry->d_name.name) || !FETCH(&inode, &dentry->d_inode) ||
        !FETCH(&number, &inode->i_ino) ||
        !fetch_text(system, (unsigned long)system_address, sizeof(system)) ||
        !fetch_text(name, (unsigned long)name_address, sizeof(name)))
        return false;
    length = strlen(system);
    if (length > 2 && strcmp(system + length - 2, "fs") == 0)
        system[length - 2] = '\0';
    snprintf(out, PT_POINTEE_SIZE, "%s:%s[%lu]", system, name, number);
    return true;
}

/* It is written from its end. One that is too long loses its start. */
static bool describe_path(struct path path, char *out)
{
    char *end = out + PT_POINTEE_SIZE - 1, *start = end;

    for (u32 steps = 0; path.mnt; steps++) {
        struct dentry *root, *parent;
        const unsigned char *name;
        u32 length;

        if (steps == PT_POINTEE_SIZE || !FETCH(&root, &path.mnt->mnt_root) ||
            !FETCH(&parent, &path.dentry->d_parent) || !FETCH(&name, &path.dentry->d_name.name) ||
            !FETCH(&length, &path.dentry->d_name.len))
            return false;
        if (path.dentry == root) {
            if (!cross_mount(&path))
                return false;
            continue;
        }
        if (parent == path.dentry)
            return !steps && describe_placeless(parent, out);
        if (length + sizeof("...") > start - out) {
            start = memcpy(start - 3, "...", 3);
            break;
        }
        start -= length + 1;
        *start = '/';
        if (pt_read_foreign(start + 1, PT_KERNEL_SPACE, (unsigned long)name, length))
            return false;
        path.dentry = parent;
    }
    if (start == end)
        *--start = '/';
    *end = '\0';
    memmove(out, start, end + 1 - start);
    return true;
}

static bool describe_object(enum pt_pointee kind, void *object, char *out)
{
    const char *text;
    struct path path;

    switch (kind) {
    case PT_POINTS_AT_STRING:
        return fetch_text(out, (unsigned long)object, PT_POINTEE_SIZE);
    case PT_POINTS_AT_FILE:
        return FETCH(&path, &((struct file *)object)->f_path) && path.mnt && describe_path(path, out);
    case PT_POINTS_AT_PATH:
        return FETCH(&path, object) && path.mnt && describe_path(path, out);
    case PT_POINTS_AT_DENTRY:
        return FETCH(&text, &((struct dentry *)object)->d_name.name) &&
               fetch_text(out, (unsigned long)text, PT_POINTEE_SIZE);
    case PT_POINTS_AT_FILENAME:
        return FETCH(&text, &((struct filename *)object)->name) &&
               fetch_text(out, (unsigned long)text, PT_POINTEE_SIZE);
    case PT_POINTS_AT_TASK:
        return fetch_text(out, (unsigned long)((struct task_struct *)object)->comm, TASK_COMM_LEN + 1);
    default:
        return false;
    }
}

void pt_describe_pointee(enum pt_pointee kind, u64 address, char *out)
{
    if (!address || IS_ERR_VALUE(address) || !describe_object(kind, (void *)address, out))
        *out = '\0';
}
