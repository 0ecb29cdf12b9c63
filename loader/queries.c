// SPDX-License-Identifier: GPL-2.0-only
#include "loader/queries.h"

#include "base/frame.h"
#include "base/payload.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Empty if pmtap is gone. */
static struct payload await_queries(int queries_fd, struct frame_reader *frames, struct output *output)
{
    struct frame frame;
    output_flush(output);
    output_frame(output, RUN_FRAME_QUERIES, "", 0);
    while (!frame_next(frames, &frame)) {
        char bytes[16384];
        const ssize_t got =
            output_is_closed(output) ? 0 : TEMP_FAILURE_RETRY(read(queries_fd, bytes, sizeof(bytes)));
        if (got <= 0)
            return (struct payload){0};
        frame_feed(frames, bytes, (size_t)got);
    }
    return (struct payload){frame.payload, frame.size};
}

static struct error *answer(const struct pt_query *query, int device, struct rings *rings,
                            struct record_reader *reader)
{
    if (ioctl(device, PT_REQUEST_QUERY, query) < 0)
        return error_errno(errno, "cannot ask the module for the kernel's code");
    for (size_t size = 1; size;)
        TRY(rings_take(rings, &size) ?: records_read(reader, rings->records, size));
    return NULL;
}

struct error *queries_serve(int queries_fd, int device, struct rings *rings, struct record_reader *reader)
{
    CLEANUP(frame_reader_free) struct frame_reader frames = {0};
    for (struct payload queries; (queries = await_queries(queries_fd, &frames, reader->output)).left;)
        for (struct pt_query query; payload_take(&queries, &query, sizeof(query));)
            TRY(answer(&query, device, rings, reader));
    return NULL;
}
