// SPDX-License-Identifier: GPL-2.0-only
#include "base/frame.h"

#include <string.h>

struct header {
    uint32_t kind, size;
};

void frame_encode(struct strbuf *stream, uint32_t kind, const void *payload, size_t size)
{
    struct header header = {kind, (uint32_t)size};
    strbuf_append(stream, &header, sizeof(header));
    strbuf_append(stream, payload, size);
}

void frame_feed(struct frame_reader *reader, const void *bytes, size_t size)
{
    strbuf_drop_front(&reader->bytes, reader->consumed);
    reader->consumed = 0;
    strbuf_append(&reader->bytes, bytes, size);
}

bool frame_next(struct frame_reader *reader, struct frame *frame)
{
    struct header header;
    size_t available = reader->bytes.length - reader->consumed;
    if (available < sizeof(header))
        return false;
    const char *start = reader->bytes.data + reader->consumed;
    memcpy(&header, start, sizeof(header));
    if (available - sizeof(header) < header.size)
        return false;
    *frame = (struct frame){header.kind, header.size, start + sizeof(header)};
    reader->consumed += sizeof(header) + header.size;
    return true;
}

void frame_reader_free(struct frame_reader *reader)
{
    strbuf_free(&reader->bytes);
    reader->consumed = 0;
}
