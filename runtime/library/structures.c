// SPDX-License-Identifier: GPL-2.0-only
#include "library/structures.h"

#include "abi/text.h"
#include "kernel/foreign_memory.h"
#include "library/constants.h"

#include <linux/resource.h>
#include <linux/signal.h>
#include <linux/sysinfo.h>
#include <linux/time.h>
#include <linux/times.h>
#include <linux/timex.h>

/* `format` has one conversion for the value, or none if the value is a constant of the kind `constants`. */
struct structure_member {
    const char *format;
    u16 offset, size; /* 4 or 8 bytes */
    const char *constants;
};

/* clang-format off */
#define MEMBER_OF(type, member) offsetof(type, member), sizeof_field(type, member)
#define MEMBERS(...) (const struct structure_member[]){__VA_ARGS__ {0}}

static const struct structure {
    const char *kind, *ending;
    const struct structure_member *members;
    bool has_no_longs; /* in the others, each member takes up a long */
} structures[] = {
    {"timespec", "]", MEMBERS({"[%d", 0, 8}, {".%09d", 8, 8},)},
    {"timeval", "]", MEMBERS({"[%d", 0, 8}, {".%06d", 8, 8},)},
    {"itimerspec", "]", MEMBERS({"[%d", 0, 8}, {".%09d", 8, 8}, {",%d", 16, 8}, {".%09d", 24, 8},)},
    {"itimerval", "]", MEMBERS({"[%d", 0, 8}, {".%06d", 8, 8}, {",%d", 16, 8}, {".%06d", 24, 8},)},
    {"limits", "]", MEMBERS({"[%d", 0, 8}, {",%d", 8, 8},)},
    {"timezone", "]", MEMBERS({"[%d", 0, 4}, {", %d", 4, 4},), true},
    {"tms", "}", MEMBERS(
        {"{tms_utime=%d", MEMBER_OF(struct tms, tms_utime)},
        {", tms_stime=%d", MEMBER_OF(struct tms, tms_stime)},
        {", tms_cutime=%d", MEMBER_OF(struct tms, tms_cutime)},
        {", tms_cstime=%d", MEMBER_OF(struct tms, tms_cstime)},)},
    {"sysinfo", "}", MEMBERS(
        {"{uptime=%d", MEMBER_OF(struct sysinfo, uptime)},
        {", loads=[%u", MEMBER_OF(struct sysinfo, loads[0])},
        {", %u", MEMBER_OF(struct sysinfo, loads[1])},
        {", %u]", MEMBER_OF(struct sysinfo, loads[2])},
        {", totalram=%u", MEMBER_OF(struct sysinfo, totalram)},
        {", freeram=%u", MEMBER_OF(struct sysinfo, freeram)},
        {", totalswap=%u", MEMBER_OF(struct sysinfo, totalswap)},
        {", freeswap=%u", MEMBER_OF(struct sysinfo, freeswap)},)},
    {"timex", "}", MEMBERS(
        {"{modes=%#x", MEMBER_OF(struct __kernel_timex, modes)},
        {", offset=%d", MEMBER_OF(struct __kernel_timex, offset)},
        {", freq=%d", MEMBER_OF(struct __kernel_timex, freq)},
        {", status=%#x", MEMBER_OF(struct __kernel_timex, status)},
        {", tick=%d", MEMBER_OF(struct __kernel_timex, tick)},)},
    {"siginfo", "}", MEMBERS(
        {"{si_signo=", MEMBER_OF(siginfo_t, si_signo), "signal"},
        {", si_code=%d", MEMBER_OF(siginfo_t, si_code)},
        {", si_errno=%d", MEMBER_OF(siginfo_t, si_errno)},), true},
    {"signal_stack", "}", MEMBERS(
        {"{ss_sp=%p", MEMBER_OF(stack_t, ss_sp)},
        {", ss_flags=%#x", MEMBER_OF(stack_t, ss_flags)},
        {", ss_size=%u", MEMBER_OF(stack_t, ss_size)},)},
    /* The members that every version of the structure has. */
    {"sched_attr", "}", MEMBERS(
        {"{size=%d", 0, 4}, {", sched_policy=", 4, 4, "policy"}, {", sched_flags=%#x", 8, 8},
        {", sched_nice=%d", 16, 4}, {", sched_priority=%d", 20, 4}, {", sched_runtime=%u", 24, 8},
        {", sched_deadline=%u", 32, 8}, {", sched_period=%u", 40, 8},), true},
    {"user_desc", "}", MEMBERS(
        {"{entry_number=%d", 0, 4}, {", base_addr=%#x", 4, 4}, {", limit=%#x", 8, 4},), true},
};
/* clang-format on */

static bool write_member(struct pt_sink *sink, const struct structure_member *member,
                         enum pt_structure_layout layout, s64 address)
{
    const bool is_halved =
        layout == PT_LAYOUT_32 || (layout == PT_LAYOUT_32_WIDE && strstr(member->format, "%09d"));
    const size_t size = is_halved ? sizeof(s32) : member->size;
    s64 value = 0;

    /* Both architectures are little-endian. */
    if (pt_read_foreign(&value, PT_USER_SPACE, address + member->offset / (layout == PT_LAYOUT_32 ? 2 : 1),
                        size))
        return false;
    if (size == sizeof(s32) && member->format[strlen(member->format) - 1] == 'd')
        value = (s32)value;
    if (!member->constants) {
        pt_sink_number(sink, member->format, value);
        return true;
    }
    pt_sink_text(sink, member->format);
    return pt_constants_write(sink, member->constants, value);
}

bool pt_structure_write(struct pt_sink *sink, const char *kind, enum pt_structure_layout layout,
                        pt_s64 address, bool *is_whole)
{
    const u64 start = sink->length;

    for (const struct structure *each = structures; each < structures + ARRAY_SIZE(structures); each++) {
        const struct structure_member *member = each->members;

        if (pt_string_compare(each->kind, kind) != 0)
            continue;
        while (member->format &&
               write_member(sink, member, each->has_no_longs ? PT_LAYOUT_64 : layout, address))
            member++;
        *is_whole = !member->format;
        if (member->format) {
            sink->length = start;
            pt_sink_number(sink, "%p", address);
        } else {
            pt_sink_text(sink, each->ending);
        }
        return true;
    }
    return false;
}
