// SPDX-License-Identifier: GPL-2.0-only
/* Scanning, escaping and quoting. */
#include "kernel/foreign_memory.h"

#include <linux/minmax.h>
#include <linux/string.h>

pt_s64 pt_string_span(const char *text, const char *set, pt_s64 inside)
{
    return (s64)(inside ? strspn(text, set) : strcspn(text, set));
}

#define CUT_ENDING "\"..."
#define LONGEST_CHARACTER 4

struct escaper {
    char *out;
    u32 length, room;
    u32 last_cut; /* the longest length so far that leaves room for CUT_ENDING */
    bool quoted;
};

static struct escaper escaper_start(const struct pt_context *c, char *out, s64 room, bool quoted)
{
    const s64 most = c->string_size - 1, least = quoted ? sizeof(CUT_ENDING) : 1;

    out[0] = '"';
    return (struct escaper){out, quoted, room > 0 ? clamp(room, least, most) : most, quoted, quoted};
}

static u32 spell(u8 byte, char *spelling)
{
    static const char named[] = "\aa\bb\ff\nn\rr\tt\vv\"\"\\\\";

    spelling[0] = '\\';
    for (const char *pair = named; *pair; pair += 2) {
        if (byte == pair[0]) {
            spelling[1] = pair[1];
            return 2;
        }
    }
    if (byte >= ' ' && byte <= '~') {
        spelling[0] = (char)byte;
        return 1;
    }
    spelling[1] = (char)('0' + (byte >> 6));
    spelling[2] = (char)('0' + (byte >> 3 & 7));
    spelling[3] = (char)('0' + (byte & 7));
    return 4;
}

/* The bytes of the well-formed UTF-8 character beyond ASCII that these start with, or 0. */
static u32 decode_character(const u8 *bytes, u32 count, u32 *code)
{
    static const u32 least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const u32 size = bytes[0] >= 0xf8   ? 0
                     : bytes[0] >= 0xf0 ? 4
                     : bytes[0] >= 0xe0 ? 3
                     : bytes[0] >= 0xc0 ? 2
                                        : 0;

    if (!size || size > count)
        return 0;
    *code = bytes[0] & 0x7f >> size;
    for (u32 i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    return *code >= least[size] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff) ? size : 0;
}

static u32 spell_character(u32 code, char *spelling)
{
    const u32 digits = code > 0xffff ? 8 : 4;

    spelling[0] = '\\';
    spelling[1] = digits == 8 ? 'U' : 'u';
    for (u32 i = 0; i < digits; i++)
        spelling[2 + i] = "0123456789ABCDEF"[code >> 4 * (digits - 1 - i) & 15];
    return 2 + digits;
}

/* Adds the first character of `count` bytes. Returns how many of them it took, or 0 if there is no room. */
static u32 escaper_add(struct escaper *escaper, const u8 *bytes, u32 count)
{
    char spelling[sizeof("\\U0010FFFF")];
    u32 code = 0;
    const u32 taken = decode_character(bytes, count, &code);
    const u32 size = taken ? spell_character(code, spelling) : spell(bytes[0], spelling);

    if (escaper->length + size + escaper->quoted > escaper->room)
        return 0;
    for (u32 i = 0; i < size; i++)
        escaper->out[escaper->length++] = spelling[i];
    if (escaper->length + strlen(CUT_ENDING) <= escaper->room)
        escaper->last_cut = escaper->length;
    return taken ?: 1;
}

static void escaper_finish(struct escaper *escaper, bool is_whole)
{
    const char *ending = !escaper->quoted ? "" : is_whole ? "\"" : CUT_ENDING;

    memcpy(escaper->out + (escaper->quoted && !is_whole ? escaper->last_cut : escaper->length), ending,
           strlen(ending) + 1);
}

void pt_escape(struct pt_context *c, char *out, const char *text, pt_s64 room, pt_s64 quoted)
{
    struct escaper escaper = escaper_start(c, out, room, quoted);
    u32 taken;

    /* A NUL continues no character, so nothing past it is read. */
    while (*text && (taken = escaper_add(&escaper, (const u8 *)text, LONGEST_CHARACTER)))
        text += taken;
    escaper_finish(&escaper, !*text);
}

void pt_quote_memory(struct pt_context *c, pt_u32 where, char *out, pt_u32 space, pt_s64 address, pt_s64 size,
                     pt_s64 room, pt_s64 kind)
{
    struct escaper escaper = escaper_start(c, out, room, true);
    u32 taken = 1;

    for (s64 i = 0; taken && i < size; i += taken) {
        u8 bytes[LONGEST_CHARACTER] = {pt_read_number(c, where, space, address + i, 1)};
        u32 count = 1;

        if (pt_stopped(c) || (kind != PT_QUOTE_BYTES && !bytes[0]))
            break;
        while (kind == PT_QUOTE_TEXT && bytes[0] >= 0xc0 && count < min_t(s64, size - i, LONGEST_CHARACTER) &&
               !pt_read_foreign(&bytes[count], space, address + i + count, 1))
            count++;
        /* As in SystemTap, a string's next character needs room for CUT_ENDING too, even if it is the last.
         */
        if (kind != PT_QUOTE_BYTES && escaper.length + strlen(CUT_ENDING) >= escaper.room)
            taken = 0;
        else
            taken = escaper_add(&escaper, bytes, count);
    }
    escaper_finish(&escaper, taken);
}
