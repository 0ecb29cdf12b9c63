// SPDX-License-Identifier: GPL-2.0-only
#include "loader/call_details.h"

#include "abi/analysis.h"
#include "abi/slow_call.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    GREATEST_ERRNO = 4095
};

struct parts {
    struct pt_call_details head;
    struct payload frames;
    const char *texts[PT_CALL_VALUES];
};

struct address_text {
    char text[sizeof("0x") + 16];
};

static struct address_text address_text(uint64_t address)
{
    struct address_text result;
    snprintf(result.text, sizeof(result.text), "%#" PRIx64, address);
    return result;
}

bool frame_names_add(struct frame_names *names, struct payload *payload)
{
    uint64_t address;
    struct pt_symbol_report symbol;
    struct payload name, module;
    if (!payload_take(payload, &address, sizeof(address)) ||
        !payload_take(payload, &symbol, sizeof(symbol)) ||
        !payload_take_part(payload, symbol.name_size, &name) ||
        !payload_take_part(payload, symbol.module_size, &module) || payload->left)
        return false;
    struct arena *arena = &names->arena;
    if (!table_get(&names->by_address, address_text(address).text))
        table_set(arena, &names->by_address, arena_strdup(arena, address_text(address).text),
                  (char *)function_label(
                      arena, module.left ? arena_strndup(arena, module.next, module.left) : "kernel",
                      arena_strndup(arena, name.next, name.left), 0));
    return true;
}

static bool take_parts(const struct manifest *manifest, struct payload details, struct parts *parts)
{
    if (!payload_take(&details, &parts->head, sizeof(parts->head)) ||
        parts->head.site >= manifest->sites.count ||
        !payload_take_part(&details, parts->head.frame_count * sizeof(uint64_t), &parts->frames))
        return false;
    for (size_t i = 0; i < PT_CALL_VALUES; i++) {
        parts->texts[i] = details.next;
        if (!payload_take_part(&details, strnlen(details.next, details.left) + 1, &(struct payload){0}))
            return false;
    }
    return !details.left;
}

bool call_details_are_valid(const struct manifest *manifest, struct payload details)
{
    return take_parts(manifest, details, &(struct parts){0});
}

/* A narrow value has junk above its bits. */
static uint64_t widened(const struct manifest_value *value, uint64_t word)
{
    const unsigned spare = value->size && value->size < sizeof(word) ? 64 - 8 * value->size : 0;
    return value->is_signed ? (uint64_t)((int64_t)(word << spare) >> spare) : word << spare >> spare;
}

static bool is_errno(const struct manifest_value *value, uint64_t word)
{
    return (value->is_signed || value->is_pointer) && word >= (uint64_t)-GREATEST_ERRNO;
}

static struct call_value decode(struct arena *arena, const struct manifest_value *value, uint64_t word,
                                const char *text)
{
    const char *name = arena_strdup(arena, value->name);
    if (*text)
        return (struct call_value){name, arena_strdup(arena, text), false};
    if (value->is_signed || is_errno(value, word))
        return (struct call_value){name, arena_printf(arena, "%" PRId64, (int64_t)word), true};
    if (value->is_pointer && word)
        return (struct call_value){name, arena_strdup(arena, address_text(word).text), false};
    return (struct call_value){name, arena_printf(arena, "%" PRIu64, word), true};
}

/* The C library does not know those that never leave the kernel. */
static const char *errno_name(int number)
{
    static const char *const internal[] = {"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
                                           "ERESTART_RESTARTBLOCK"};
    const size_t index = (size_t)number - 512;
    return index < COUNT_OF(internal) ? internal[index] : strerrorname_np(number);
}

void call_details_decode(struct arena *arena, const struct manifest *manifest,
                         const struct frame_names *names, struct payload details, struct slow_call *slow)
{
    struct parts parts;
    if (!take_parts(manifest, details, &parts))
        return;
    const struct manifest_site *site = &manifest->sites.items[parts.head.site];
    VEC_EACH(value, &site->values) {
        if (value->slot >= PT_CALL_VALUES)
            continue;
        const uint64_t word = widened(value, parts.head.values[value->slot]);
        const struct call_value decoded = decode(arena, value, word, parts.texts[value->slot]);
        if (value->slot != PT_CALL_RESULT) {
            VEC_PUSH_IN(arena, &slow->arguments, decoded);
            continue;
        }
        slow->result = decoded;
        slow->error = is_errno(value, word) ? errno_name((int)-(int64_t)word) : NULL;
    }
    VEC_PUSH_IN(arena, &slow->stack, function_label(arena, site->module, site->function, 0));
    for (uint64_t address; payload_take(&parts.frames, &address, sizeof(address));)
        VEC_PUSH_IN(arena, &slow->stack,
                    arena_strdup(arena, table_get(&names->by_address, address_text(address).text)
                                            ?: address_text(address).text));
}
