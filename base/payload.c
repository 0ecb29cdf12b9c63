// SPDX-License-Identifier: GPL-2.0-only
#include "base/payload.h"

#include <string.h>

bool payload_take_part(struct payload *payload, size_t size, struct payload *part)
{
    if (size > payload->left)
        return false;
    *part = (struct payload){payload->next, size};
    payload->next += size;
    payload->left -= size;
    return true;
}

bool payload_take(struct payload *payload, void *out, size_t size)
{
    struct payload part;
    if (!payload_take_part(payload, size, &part))
        return false;
    memcpy(out, part.next, size);
    return true;
}

bool payload_take_last(struct payload *payload, void *out, size_t size)
{
    return payload->left == size && payload_take(payload, out, size);
}
