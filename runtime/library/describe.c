// SPDX-License-Identifier: GPL-2.0-only
/* Numbers, and what they point at in the current task's memory, as text. */
#include "library/describe.h"

#include "abi/script.h"
#include "kernel/foreign_memory.h"
#include "library/structures.h"

#include <linux/compat.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/ioprio.h>
#include <linux/kernel.h>
#include <linux/quota.h>
#include <linux/signal.h>
#include <linux/un.h>

enum {
    BUFFER_ROOM = 50, /* for the text of a buffer */
    LEAST_ROOM = sizeof("\"\"..."),
    MOST_STRINGS = 4096, /* counted in an environment */
};

struct subject {
    struct pt_context *c;
    u32 where;
    struct pt_sink *sink;
    s64 value, size;
    bool *is_whole; /* cleared where a part is shown by its address */
};

static bool fetch(void *out, s64 address, size_t size)
{
    return !pt_read_foreign(out, PT_USER_SPACE, address, size);
}

static s64 room_left(const struct pt_sink *sink)
{
    return (s64)sink->size - (s64)sink->length;
}

static bool put_quoted(const struct subject *s, s64 address, s64 size, s64 room, bool is_string)
{
    struct pt_sink *sink = s->sink;

    if (room_left(sink) < LEAST_ROOM) {
        pt_sink_text(sink, "...");
        return true;
    }
    pt_quote_memory(s->c, s->where, sink->bytes + sink->length, PT_USER_SPACE, address, size,
                    min(room, room_left(sink)), is_string ? PT_QUOTE_BYTE_STRING : PT_QUOTE_BYTES);
    if (pt_stopped(s->c)) {
        pt_catch(s->c);
        return false;
    }
    sink->length += pt_string_length(sink->bytes + sink->length);
    return true;
}

static bool put_string(const struct subject *s)
{
    return put_quoted(s, s->value, PT_S64_MAX, PT_S64_MAX, true);
}

static bool put_buffer(const struct subject *s)
{
    return put_quoted(s, s->value, s->size, BUFFER_ROOM, false);
}

static size_t pointer_size(void)
{
    return in_compat_syscall() ? sizeof(u32) : sizeof(u64);
}

static bool put_strings(const struct subject *s)
{
    const s64 ending = sizeof(", ...]");
    s64 string = 0;

    for (s64 at = s->value; fetch(&string, at, pointer_size()); at += pointer_size()) {
        pt_sink_text(s->sink, at == s->value ? "[" : string ? ", " : "");
        if (!string || room_left(s->sink) < BUFFER_ROOM) {
            pt_sink_text(s->sink, string ? "...]" : "]");
            return true;
        }
        if (!put_quoted(s, string, PT_S64_MAX, room_left(s->sink) - ending, true)) {
            pt_sink_number(s->sink, "%p", string);
            *s->is_whole = false;
        }
    }
    return false;
}

static bool put_environment(const struct subject *s)
{
    s64 string = 0;

    for (s64 count = 0;
         count < MOST_STRINGS && fetch(&string, s->value + count * pointer_size(), pointer_size()); count++) {
        if (!string) {
            pt_sink_number(s->sink, count == 1 ? "[/* %d var */]" : "[/* %d vars */]", count);
            return true;
        }
    }
    return false;
}

static bool put_io_priority(const struct subject *s)
{
    pt_constants_write(s->sink, "ioprio_class", s->value >> IOPRIO_CLASS_SHIFT);
    pt_sink_number(s->sink, "|%d", s->value & IOPRIO_PRIO_MASK);
    return true;
}

static bool put_quota_command(const struct subject *s)
{
    pt_constants_write(s->sink, "quota_command", s->value >> SUBCMDSHIFT);
    pt_sink_text(s->sink, "|");
    pt_constants_write(s->sink, "quota_type", s->value & SUBCMDMASK);
    return true;
}

static bool put_signal_mask(const struct subject *s)
{
    for (u64 rest = s->value; rest; rest &= rest - 1) {
        pt_sink_fill(s->sink, '|', rest != s->value);
        pt_constants_write(s->sink, "signal", __builtin_ctzll(rest) + 1);
    }
    return true;
}

static bool put_signal_set(const struct subject *s)
{
    struct subject mask = *s;

    if (!fetch(&mask.value, s->value, sizeof(mask.value)))
        return false;
    pt_sink_text(s->sink, "[");
    put_signal_mask(&mask);
    pt_sink_text(s->sink, mask.value ? "]" : "EMPTY]");
    return true;
}

static bool put_signal_action(const struct subject *s)
{
    s64 handler = 0;
    u32 flags;

    if (!fetch(&handler, s->value, pointer_size()) ||
        !fetch(&flags, s->value + pointer_size(), sizeof(flags)))
        return false;
    if (handler == (__force long)SIG_DFL || handler == (__force long)SIG_IGN) {
        pt_sink_text(s->sink, handler == (__force long)SIG_DFL ? "{SIG_DFL}" : "{SIG_IGN}");
        return true;
    }
    pt_sink_number(s->sink, "{%p, ", handler);
    pt_constants_write(s->sink, "action_flags", flags);
    pt_sink_text(s->sink, "}");
    return true;
}

static void put_internet_address(struct pt_sink *sink, const struct sockaddr_in6 *address)
{
    const u8 *four = (const u8 *)&((const struct sockaddr_in *)address)->sin_addr;

    if (address->sin6_family == AF_INET)
        for (int i = 0; i < 4; i++)
            pt_sink_number(sink, i ? ".%d" : ", %d", four[i]);
    else
        for (int i = 0; i < 8; i++)
            pt_sink_number(sink, i ? ":%04x" : ", %04x", ntohs(address->sin6_addr.s6_addr16[i]));
    pt_sink_number(sink, ", %d", ntohs(address->sin6_port));
}

static bool put_socket_address(const struct subject *s)
{
    const s64 size = (int)s->size, path = offsetof(struct sockaddr_un, sun_path);
    struct sockaddr_in6 address = {0};
    sa_family_t family;

    if (size < (s64)sizeof(family) || !fetch(&address, s->value, min_t(s64, size, sizeof(address))))
        return false;
    family = address.sin6_family;
    pt_sink_text(s->sink, "{");
    pt_constants_write(s->sink, "family", family);
    if ((family == AF_INET && size >= (s64)sizeof(struct sockaddr_in)) ||
        (family == AF_INET6 && size >= (s64)offsetof(struct sockaddr_in6, sin6_scope_id)))
        put_internet_address(s->sink, &address);
    if (family == AF_UNIX) {
        /* An abstract name starts with a NUL. */
        pt_sink_text(s->sink, ", ");
        if (!put_quoted(s, s->value + path, size - path, PT_S64_MAX, ((const char *)&address)[path]))
            return false;
    }
    pt_sink_text(s->sink, "}");
    return true;
}

/* A kind has a format, or a function that is false when it cannot read what it needs. */
static const struct describer {
    const char *kind, *format;
    bool (*put)(const struct subject *subject);
} describers[] = {
    {"int", "%d"},
    {"uint", "%u"},
    {"long", "%d"},
    {"ulong", "%u"},
    {"hex", "%#x"},
    {"bits", "%#x"},
    {"mode", "%#o"},
    {"pointer", "%p"},
    {"string", .put = put_string},
    {"buffer", .put = put_buffer},
    {"strings", .put = put_strings},
    {"environment", .put = put_environment},
    {"ioprio", .put = put_io_priority},
    {"quota", .put = put_quota_command},
    {"sigmask", .put = put_signal_mask},
    {"sigset", .put = put_signal_set},
    {"sigaction", .put = put_signal_action},
    {"sockaddr", .put = put_socket_address},
};

bool pt_describe_into(struct pt_context *c, pt_u32 where, struct pt_sink *sink, const char *kind,
                      pt_s64 value, pt_s64 size)
{
    const u64 start = sink->length;
    bool is_whole = true;

    for (const struct describer *each = describers; each < describers + ARRAY_SIZE(describers); each++) {
        if (pt_string_compare(each->kind, kind) != 0)
            continue;
        if (each->format) {
            pt_sink_number(sink, each->format, value);
        } else if (!each->put(&(struct subject){c, where, sink, value, size, &is_whole})) {
            sink->length = start;
            pt_sink_number(sink, "%p", value);
            is_whole = false;
        }
        return is_whole;
    }
    if (!pt_constants_write(sink, kind, value) &&
        !pt_structure_write(sink, kind, pt_syscall_layout(c), value, &is_whole))
        pt_fail(c, where, "there is no such kind of value");
    return is_whole;
}

void pt_describe(struct pt_context *c, pt_u32 where, char *out, const char *kind, pt_s64 value, pt_s64 size)
{
    struct pt_sink sink = pt_sink_open(c, out);

    pt_describe_into(c, where, &sink, kind, value, size);
    pt_sink_close(c, where, &sink);
}
