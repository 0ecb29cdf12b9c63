// SPDX-License-Identifier: GPL-2.0-only
#include "module/queries.h"

#include "kernel/foreign_memory.h"
#include "kernel/kallsyms.h"
#include "kernel/output.h"

static void answer_with_symbol(struct pt_worker *worker, const struct pt_query *query)
{
    struct pt_found_symbol found;

    if (pt_kallsyms_lookup(worker, query->address, &found) &&
        pt_output_begin(worker, &(struct pt_record){PT_RECORD_SYMBOL, .id = query->id,
                                                    .size = pt_found_symbol_size(&found)}))
        pt_found_symbol_write(worker, &found);
}

static void answer_with_code(struct pt_worker *worker, const struct pt_query *query)
{
    u8 piece[256];

    for (u64 done = 0, size; done < query->size; done += size) {
        size = min_t(u64, query->size - done, sizeof(piece));
        if (pt_read_foreign(piece, PT_KERNEL_SPACE, query->address + done, size))
            return;
        pt_output_send(worker, PT_RECORD_CODE, query->id, piece, size, NULL, 0);
    }
}

int pt_query_answer(const struct pt_query *query)
{
    /* A module that was signed for some other script must not become a way to read the kernel's memory. */
    if (!(pt_script.flags & PT_ANSWERS_QUERIES))
        return -EPERM;
    if (query->kind == PT_QUERY_SYMBOL)
        answer_with_symbol(&pt_process_worker, query);
    else if (query->kind == PT_QUERY_CODE && query->size <= PT_MAX_CODE_SIZE)
        answer_with_code(&pt_process_worker, query);
    else
        return -EINVAL;
    pt_output_publish(&pt_process_worker);
    return 0;
}
