// SPDX-License-Identifier: GPL-2.0-only
/*
 * A breakpoint inside an instruction, or in data, would corrupt the program. So an exit must be reached from
 * the function's entry, or lie where the compiler has described the code. Any doubt leaves the exits unknown.
 */
#include "analysis/programs/exits.h"

#include "analysis/disasm/disasm.h"
#include "base/table.h"
#include "debuginfo/call_frames.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PARTS = 16,
    LARGEST_PART = 1 << 20,
    LARGEST_UNSIZED_PART = 4096,
    X86_64_LOCK = 0xf0,
    X86_64_NO_TRACK = 0x3e,
};

typedef VEC(const struct program_function *) function_list;

struct file_code {
    const struct program_image *image;
    struct call_frames frames;
    address_vec entries;     /* of the functions that have names, in order */
    struct table cold_parts; /* a function_list for the symbol of each function that has any */
    bool is_arm64;
};

/* The compiler may move a function's rare paths far from the rest. */
struct part {
    uint64_t start, end;
    const uint8_t *bytes;
    instruction_vec code;
    bool *is_reached;
    bool is_described, has_known_end, is_opened;
};

struct exit_search {
    struct arena *arena, scratch;
    const struct file_code *file;
    struct function_exits *exits;
    struct part parts[MOST_PARTS];
    size_t part_count;
    address_vec pending;
    bool has_hidden_paths; /* through a table of jumps, or an exception */
};

static int compare_addresses(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return a < b ? -1 : a > b;
}

static void index_functions(struct arena *arena, struct file_code *file)
{
    VEC_EACH(function, &file->image->functions) {
        const char *suffix = strstr(function->symbol, ".cold");
        if (!suffix) {
            VEC_PUSH_IN(arena, &file->entries, function->address);
            continue;
        }
        const char *owner = arena_strndup(arena, function->symbol, (size_t)(suffix - function->symbol));
        function_list *parts = table_get(&file->cold_parts, owner) ?: ARENA_NEW(arena, function_list);
        VEC_PUSH_IN(arena, parts, function);
        table_set(arena, &file->cold_parts, owner, parts);
    }
    if (file->entries.count)
        qsort(file->entries.items, file->entries.count, sizeof(uint64_t), compare_addresses);
}

static bool is_named_entry(const struct file_code *file, uint64_t address)
{
    return file->entries.count &&
           bsearch(&address, file->entries.items, file->entries.count, sizeof(uint64_t), compare_addresses);
}

static struct part *part_at(struct exit_search *search, uint64_t address)
{
    for (struct part *part = search->parts; part < search->parts + search->part_count; part++)
        if (part->start <= address && address < part->end)
            return part;
    return NULL;
}

static uint64_t unsized_end(const struct file_code *file, uint64_t start)
{
    uint64_t end = start + LARGEST_UNSIZED_PART;
    VEC_EACH(entry, &file->entries)
        end = start < *entry && *entry < end ? *entry : end;
    VEC_EACH(segment, &file->image->segments)
        if (start - segment->address < segment->size && segment->address + segment->size < end)
            end = segment->address + segment->size;
    return end;
}

/* `size` is 0 if no symbol gives it. */
static void add_part(struct exit_search *search, uint64_t start, uint64_t size)
{
    const struct program_image *image = search->file->image;
    const struct code_range *range = call_frames_range(&search->file->frames, start);
    const uint64_t end = range && (!size || range->end < start + size) ? range->end
                         : size                                        ? start + size
                                                                       : unsized_end(search->file, start);
    uint64_t offset;
    if (search->part_count == MOST_PARTS || end - start > LARGEST_PART ||
        !program_image_offset(image, start, &offset)) {
        search->exits->are_unknown = true;
        return;
    }
    uint8_t *bytes = ARENA_ARRAY(&search->scratch, uint8_t, end - start);
    struct part *part = &search->parts[search->part_count++];
    *part = (struct part){start, end, bytes, .is_described = range, .has_known_end = range || size};
    if (program_image_bytes(image, offset, bytes, end - start))
        error_free(disassemble(&search->scratch, image->arch->name, start, bytes, end - start, &part->code));
    part->is_reached = ARENA_ARRAY(&search->scratch, bool, part->code.count + 1);
    search->exits->are_unknown |= !part->code.count;
    search->has_hidden_paths |= range && range->has_landing_pads;
}

static bool matches_any(const char *patterns, const char *text)
{
    return fnmatch(patterns, text, FNM_EXTMATCH) == 0;
}

/* The instruction before, unless that may lead elsewhere. */
static const struct instruction *before_in_block(const struct part *part,
                                                 const struct instruction *instruction)
{
    return instruction > part->code.items && instruction[-1].flow == FLOW_NEXT ? instruction - 1 : NULL;
}

/* Some compilers do not describe an epilogue, so one is looked for too. */
static bool may_be_tail_call(const struct exit_search *search, const struct part *part,
                             const struct instruction *jump)
{
    if (!call_frames_has_frame(&search->file->frames, part->start + jump->offset))
        return true;
    for (const struct instruction *each = jump; (each = before_in_block(part, each));)
        if (matches_any("@(pop*|leave*|add* *, %rsp|add sp, *|ld* *[[]sp], *)", each->text))
            return true;
    return false;
}

/* A table of jumps holds distances, which the code adds to a base. A function's address needs no sum. */
static bool jumps_by_table(const struct exit_search *search, const struct part *part,
                           const struct instruction *jump)
{
    if (!search->file->is_arm64 && part->bytes[jump->offset] == X86_64_NO_TRACK)
        return true;
    if (!jump->via_register)
        return false;
    const bool is_arm64 = search->file->is_arm64;
    AUTO_FREE char *writes = xasprintf(is_arm64 ? "+([a-z]) %s, *" : "* %%%s", jump->via_register);
    for (const struct instruction *each = jump; (each = before_in_block(part, each));)
        if (matches_any(writes, each->text))
            return matches_any(is_arm64 ? "add x*, x*, [wx]*" : "addq %r*", each->text);
    return false;
}

static void add_exit(struct exit_search *search, const struct part *part,
                     const struct instruction *instruction)
{
    VEC_PUSH_IN(search->arena, &search->exits->found,
                {part->start + instruction->offset, instruction->target});
}

static void follow_indirect_jump(struct exit_search *search, const struct part *part,
                                 const struct instruction *jump)
{
    search->has_hidden_paths = true;
    if (may_be_tail_call(search, part, jump) && !jumps_by_table(search, part, jump))
        add_exit(search, part, jump);
}

static bool is_cold_part(const struct exit_search *search, uint64_t address)
{
    const function_list *parts = table_get(&search->file->cold_parts, search->exits->symbol);
    for (size_t i = 0; parts && i < parts->count; i++)
        if (parts->items[i]->address == address)
            return true;
    return false;
}

/* Either answer is right: code that is taken for a part has its exits probed, and any other gets a return
 * site. */
static bool leads_to_function(const struct exit_search *search, const struct instruction *jump,
                              const struct code_range *range)
{
    return !range || is_named_entry(search->file, jump->target) ||
           program_image_is_linkage(search->file->image, jump->target) ||
           (jump->flow == FLOW_JUMP && range->start == jump->target && !is_cold_part(search, jump->target));
}

static void follow_direct_jump(struct exit_search *search, const struct part *part,
                               const struct instruction *jump)
{
    const bool is_inside = part_at(search, jump->target);
    if (is_inside && jump->target != search->exits->address && !is_named_entry(search->file, jump->target)) {
        VEC_PUSH_IN(&search->scratch, &search->pending, jump->target);
        return;
    }
    const struct code_range *range = call_frames_range(&search->file->frames, jump->target);
    if (may_be_tail_call(search, part, jump) &&
        (jump->target == search->exits->address || leads_to_function(search, jump, range))) {
        add_exit(search, part, jump);
        return;
    }
    if (!is_inside && range)
        add_part(search, part_at(search, range->start) ? jump->target : range->start, 0);
    VEC_PUSH_IN(&search->scratch, &search->pending, jump->target);
}

/* On arm64 an instruction that Capstone does not know has the usual size, so it matters only if it is a
 * branch. */
static bool is_unreadable(const struct exit_search *search, const struct part *part,
                          const struct instruction *instruction)
{
    uint32_t word;
    if (!search->file->is_arm64)
        return *instruction->text == '.' || matches_any("@(ljmp|lret|iret|xbegin)*", instruction->text);
    memcpy(&word, part->bytes + instruction->offset, sizeof(word));
    return instruction->flow == FLOW_NEXT && (word & 0x1c000000) == 0x14000000 && word >> 25 != 0xd4 >> 1;
}

static bool never_continues(const struct instruction *instruction)
{
    return instruction->flow == FLOW_STOP || matches_any("@(ud2*|hlt|brk *)", instruction->text);
}

/* A function may end in a call that does not return. Otherwise it runs on into the next. */
static bool runs_past_end(const struct part *part)
{
    const struct instruction *last = &part->code.items[part->code.count - 1];
    while (last > part->code.items && last->is_padding)
        last--;
    return !part->has_known_end ||
           ((last->flow == FLOW_NEXT || last->flow == FLOW_BRANCH) && !never_continues(last));
}

static void follow_from(struct exit_search *search, const struct part *part, size_t index)
{
    for (; index < part->code.count; index++) {
        const struct instruction *instruction = &part->code.items[index];
        if (part->is_reached[index])
            return;
        part->is_reached[index] = true;
        search->exits->are_unknown |= is_unreadable(search, part, instruction);
        if (instruction->flow == FLOW_RETURN)
            add_exit(search, part, instruction);
        else if (instruction->flow == FLOW_JUMP && !instruction->target)
            follow_indirect_jump(search, part, instruction);
        else if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH)
            follow_direct_jump(search, part, instruction);
        if (instruction->flow == FLOW_RETURN || instruction->flow == FLOW_JUMP ||
            never_continues(instruction))
            return;
    }
    search->exits->are_unknown |= runs_past_end(part);
}

static int compare_with_instruction(const void *key, const void *item)
{
    const uint64_t offset = *(const uint64_t *)key;
    const struct instruction *instruction = item;
    return offset < instruction->offset ? -1 : offset >= instruction->offset + instruction->size;
}

static void follow_address(struct exit_search *search, uint64_t address)
{
    const struct part *part = part_at(search, address);
    const uint64_t offset = part ? address - part->start : 0;
    const struct instruction *at =
        part ? bsearch(&offset, part->code.items, part->code.count, sizeof(*at), compare_with_instruction)
             : NULL;
    /* Older C libraries jump over the prefix of a locked instruction. */
    if (at && (at->offset == offset || (!search->file->is_arm64 && at->offset + 1 == offset &&
                                        part->bytes[at->offset] == X86_64_LOCK)))
        follow_from(search, part, (size_t)(at - part->code.items));
    else
        search->exits->are_unknown = true;
}

/* Takes every instruction of one more part to be reached. False if no part is left. */
static bool open_next_part(struct exit_search *search)
{
    const function_list *cold = table_get(&search->file->cold_parts, search->exits->symbol);
    for (size_t i = 0; cold && i < cold->count && !search->exits->are_unknown; i++)
        if (!part_at(search, cold->items[i]->address))
            add_part(search, cold->items[i]->address, cold->items[i]->size);
    for (struct part *part = search->parts; part < search->parts + search->part_count; part++) {
        if (part->is_opened)
            continue;
        part->is_opened = true;
        search->exits->are_unknown |= !part->is_described;
        for (size_t i = 0; i < part->code.count; i++)
            if (!part->code.items[i].is_padding)
                follow_from(search, part, i);
        return true;
    }
    return false;
}

/* What nothing leads to may be data, or may be where a __builtin_longjmp lands. */
static bool may_have_unreached_exit(struct exit_search *search)
{
    for (const struct part *part = search->parts; part < search->parts + search->part_count; part++) {
        for (size_t i = 0; part->has_known_end && i < part->code.count; i++) {
            const struct instruction *each = &part->code.items[i];
            const bool jumps = each->flow == FLOW_JUMP || each->flow == FLOW_BRANCH;
            if (!part->is_reached[i] && !each->is_padding)
                if (each->flow == FLOW_RETURN || is_unreadable(search, part, each) ||
                    (jumps && !part_at(search, each->target)))
                    return true;
        }
    }
    return false;
}

static void find_exits_of(struct arena *arena, const struct file_code *file, struct function_exits *exits)
{
    struct exit_search search = {arena, .file = file, .exits = exits};
    exits->are_unknown = program_image_is_linkage(file->image, exits->address);
    if (!exits->are_unknown)
        add_part(&search, exits->address, exits->size);
    VEC_PUSH_IN(&search.scratch, &search.pending, exits->address);
    while (!exits->are_unknown) {
        if (search.pending.count)
            follow_address(&search, search.pending.items[--search.pending.count]);
        else if (!search.has_hidden_paths || !open_next_part(&search))
            break;
    }
    exits->are_unknown = exits->are_unknown || may_have_unreached_exit(&search);
    if (exits->are_unknown)
        exits->found.count = 0;
    arena_free(&search.scratch);
}

void exits_find(struct arena *arena, const struct program_image *image,
                struct function_exits *const *functions, size_t count)
{
    AUTO_ARENA struct arena scratch = {0};
    struct file_code file = {image, .is_arm64 = program_image_is_arm64(image)};
    call_frames_open(image, &file.frames);
    index_functions(&scratch, &file);
    for (size_t i = 0; i < count; i++)
        find_exits_of(arena, &file, functions[i]);
    call_frames_close(&file.frames);
}
