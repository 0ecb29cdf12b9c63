// SPDX-License-Identifier: GPL-2.0-only
/* Messages on a byte stream: a kind, a length and a payload. Every architecture here is little-endian. */
#pragma once

#include "base/strbuf.h"

#include <stdbool.h>
#include <stdint.h>

struct frame {
    uint32_t kind;
    uint32_t size;
    const char *payload; /* valid until the reader is next fed */
};

struct frame_reader {
    struct strbuf bytes;
    size_t consumed;
};

void frame_encode(struct strbuf *stream, uint32_t kind, const void *payload, size_t size);

void frame_feed(struct frame_reader *reader, const void *bytes, size_t size);
/* False until a whole frame has been fed. */
bool frame_next(struct frame_reader *reader, struct frame *frame);
void frame_reader_free(struct frame_reader *reader);
