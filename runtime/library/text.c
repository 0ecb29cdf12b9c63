// SPDX-License-Identifier: GPL-2.0-only
/* Scanning, escaping and quoting. */
#include "abi/script.h"

#include <linux/minmax.h>
#include <linux/string.h>

pt_s64 pt_string_span(const char *text, const char *set, pt_s64 inside)
{
    return (s64)(inside ? strspn(text, set) : strcspn(text, set));
}

#define CUT_ENDING "\"..."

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

/* False if there is no room. */
static bool escaper_add(struct escaper *escaper, u8 byte)
{
    char spelling[4];
    u32 size = spell(byte, spelling);

    if (escaper->length + size + escaper->quoted > escaper->room)
        return false;
    for (u32 i = 0; i < size; i++)
        escaper->out[escaper->length++] = spelling[i];
    if (escaper->length + strlen(CUT_ENDING) <= escaper->room)
        escaper->last_cut = escaper->length;
    return true;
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

    while (*text && escaper_add(&escaper, *text))
        text++;
    escaper_finish(&escaper, !*text);
}

void pt_quote_memory(struct pt_context *c, pt_u32 where, char *out, pt_u32 space, pt_s64 address, pt_s64 size,
                     pt_s64 room, pt_s64 is_string)
{
    struct escaper escaper = escaper_start(c, out, room, true);
    bool is_whole = true;

    for (s64 i = 0; i < size || is_string; i++) {
        u8 byte = pt_read_number(c, where, space, address + i, 1);

        /* What follows a string of known size need not be readable. */
        if (i >= size)
            pt_catch(c);
        if (pt_stopped(c) || (is_string && !byte))
            break;
        is_whole = i < size && escaper_add(&escaper, byte);
        if (!is_whole)
            break;
    }
    escaper_finish(&escaper, is_whole);
}
