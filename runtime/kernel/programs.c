// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/programs.h"

#include "kernel/callers.h"
#include "kernel/foreign_memory.h"
#include "kernel/memory.h"
#include "kernel/program_files.h"
#include "kernel/session.h"
#include "kernel/tasks.h"

#include <linux/fs.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

enum {
    REMEMBERED_PAGE_BITS = 16,
    REMEMBERED_PAGE_TRIES = 16,
};

#define AMBIGUOUS_PAGE U64_MAX

struct held_program {
    struct path file;
    const struct inode *mapped; /* what a mapping of it has; null if the tables are of another version */
};

/* Both are written once, but that `place` may become AMBIGUOUS_PAGE. */
struct remembered_page {
    u64 page;
    u64 place; /* the program's number from 1, or U32_MAX for another; and above that, the page of its file */
};

static struct held_program *held_programs;
static const struct pt_program *vdso_program;
static struct remembered_page *remembered_pages;

static int reserve_user_stacks(void)
{
    remembered_pages = pt_reserve(BIT(REMEMBERED_PAGE_BITS), sizeof(*remembered_pages));
    EACH_WORKER(worker)
    {
        worker->user_stack = pt_reserve_on(PT_MAX_USER_STACK_DEPTH * sizeof(u64), worker->node);
        if (!worker->user_stack)
            return -ENOMEM;
    }
    return remembered_pages ? 0 : -ENOMEM;
}

int pt_programs_create(void)
{
    pt_program_callers_install();
    if (pt_script.program_count &&
        !(held_programs = pt_reserve(pt_script.program_count, sizeof(*held_programs))))
        return -ENOMEM;
    for (u32 i = 0; i < pt_script.program_count; i++) {
        const struct pt_program *program = &pt_script.programs[i];
        struct held_program *held = &held_programs[i];
        const int error = *program->path == '/' ? pt_file_hold(program->path, &held->file) : -ENOENT;

        if (*program->path != '/')
            vdso_program = program;
        if (error && program->is_needed)
            return error;
        if (!error && program->texts && !pt_file_check(&held->file, &program->version))
            held->mapped = d_real_inode(held->file.dentry);
    }
    return pt_script.flags & PT_READS_PROGRAMS ? reserve_user_stacks() : 0;
}

void pt_programs_destroy(void)
{
    for (u32 i = 0; held_programs && i < pt_script.program_count; i++)
        pt_file_release(&held_programs[i].file);
    held_programs = NULL;
    remembered_pages = NULL;
}

bool pt_user_place_find(u64 address, struct pt_user_place *place)
{
    struct pt_mapping *mapping = &place->mapping;

    if (address < mapping->start || address >= mapping->end) {
        place->program = NULL;
        if (!pt_mapping_find(address, mapping)) {
            *place = (struct pt_user_place){};
            return false;
        }
        /* A 32-bit process has another. */
        if (pt_mapping_is_vdso(mapping) && mapping->start > U32_MAX)
            place->program = vdso_program;
        for (u32 i = 0; mapping->inode && !place->program && i < pt_script.program_count; i++)
            place->program = held_programs[i].mapped == mapping->inode ? &pt_script.programs[i] : NULL;
    }
    place->offset = address - mapping->start + mapping->offset;
    return true;
}

static struct remembered_page *remembered_page_of(u64 address, bool may_add)
{
    const u64 page = address >> PAGE_SHIFT;

    for (u32 i = 0; page && remembered_pages && i < REMEMBERED_PAGE_TRIES; i++) {
        struct remembered_page *slot =
            &remembered_pages[(hash_64(page, REMEMBERED_PAGE_BITS) + i) % BIT(REMEMBERED_PAGE_BITS)];

        if (may_add && !READ_ONCE(slot->page))
            cmpxchg(&slot->page, 0, page);
        if (READ_ONCE(slot->page) == page)
            return slot;
    }
    return NULL;
}

void pt_user_place_remember(u64 address, const struct pt_user_place *place)
{
    struct remembered_page *slot = remembered_page_of(address, true);
    const u64 packed = place->program
                           ? place->offset >> PAGE_SHIFT << 32 | (place->program - pt_script.programs + 1)
                           : U32_MAX;
    const u64 before = slot ? READ_ONCE(slot->place) ?: cmpxchg(&slot->place, 0, packed) : 0;

    if (before && before != packed && before != AMBIGUOUS_PAGE)
        WRITE_ONCE(slot->place, AMBIGUOUS_PAGE);
}

bool pt_user_place_recall(u64 address, struct pt_user_place *place)
{
    const struct remembered_page *slot = remembered_page_of(address, false);
    const u64 packed = slot ? READ_ONCE(slot->place) : 0;
    const u32 index = (u32)packed - 1;

    *place = (struct pt_user_place){index < pt_script.program_count ? &pt_script.programs[index] : NULL,
                                    packed >> 32 << PAGE_SHIFT | offset_in_page(address)};
    return place->program;
}

const void *pt_program_row(const void *rows, u32 count, size_t row_size, u64 offset)
{
    u32 after = 0;

    while (after < count) {
        const u32 middle = after + (count - after) / 2;

        if (*(const u32 *)(rows + middle * row_size) <= offset)
            after = middle + 1;
        else
            count = middle;
    }
    return after ? rows + (after - 1) * row_size : NULL;
}

const struct pt_function_row *pt_program_function_at(const struct pt_program *program, u64 offset)
{
    const struct pt_function_row *row =
        program ? pt_program_row(program->functions, program->function_count, sizeof(*row), offset) : NULL;

    return row && offset - row->offset < row->size ? row : NULL;
}

void pt_program_source(char *text, size_t size, const struct pt_program *program, u64 offset)
{
    const struct pt_line_row *row =
        program ? pt_program_row(program->lines, program->line_count, sizeof(*row), offset) : NULL;

    if (row && row->line)
        scnprintf(text, size, "%s:%u", program->texts + row->file, row->line);
}

pt_s64 pt_user_address_keep(pt_s64 address)
{
    struct pt_user_place place = {};

    if (remembered_pages && pt_user_place_find(address, &place))
        pt_user_place_remember(address, &place);
    return address;
}

pt_s64 pt_user_address(void)
{
    return pt_user_address_keep(
        current->mm && !(current->flags & PF_KTHREAD) ? instruction_pointer(task_pt_regs(current)) : 0);
}

/* Another thread may be replacing the program, so its file is read as foreign memory. */
bool pt_process_is_of(s64 program, s64 pid, struct task_struct *task)
{
    const struct file *file = current->mm ? rcu_dereference_raw(current->mm->exe_file) : NULL;
    const struct inode *inode = NULL;

    if (!file || (u64)program > pt_script.program_count)
        return false;
    if (program &&
        (pt_read_foreign(&inode, PT_KERNEL_SPACE, (u64)&file->f_inode, sizeof(inode)) ||
         !held_programs[program - 1].file.dentry || inode != d_inode(held_programs[program - 1].file.dentry)))
        return false;
    if (pid < 0)
        return !pt_config.target_pid || pt_in_target_set(task->tgid);
    return !pid || pid == pt_pid_for_runner(task);
}

PT_FLATTEN pt_s64 pt_task_is_of(pt_s64 program, pt_s64 pid, pt_s64 threads)
{
    return !(current->flags & PF_KTHREAD) &&
           (threads & (thread_group_leader(current) ? PT_FIRST_THREAD : PT_OTHER_THREADS)) &&
           !pt_current_is_own() && pt_process_is_of(program, pid, current);
}
