// SPDX-License-Identifier: GPL-2.0-only
/* Histograms as text, laid out as SystemTap's are, since scripts and their readers expect that. */
#include "portable/format.h"

#include "portable/freestanding.h"

enum {
    BAR_WIDTH = 50,
    LOG_ZERO = PT_LOG_BUCKETS / 2,
};

struct label {
    char text[24];
};

static struct label label_of(const struct pt_stat_shape *shape, pt_u32 bucket)
{
    struct label label = {{0}};
    const char *format = "%d";
    pt_u64 value = 0;
    if (shape->histogram == PT_HISTOGRAM_LINEAR) {
        bool under = bucket == 0, over = bucket == shape->buckets - 1;
        format = under ? "<%d" : over ? ">%d" : "%d";
        value = (pt_u64)shape->low + (pt_u64)shape->step * (bucket - !under - over);
    } else if (bucket > LOG_ZERO) {
        value = 1ULL << (bucket - LOG_ZERO - 1);
    } else if (bucket < LOG_ZERO) {
        value = 0 - (1ULL << (LOG_ZERO - 1 - bucket));
    }
    pt_format(&(struct pt_sink){.bytes = label.text, .size = sizeof(label.text) - 1}, format,
              &(struct pt_argument)PT_NUMBER_ARGUMENT((pt_s64)value), 1);
    return label;
}

/* The buckets [first, end) that are shown. */
struct extent {
    pt_u32 first, end;
    pt_u64 fullest;
    pt_u32 margin;
    bool elides;
};

static struct extent find_extent(const struct pt_stat_shape *shape, const pt_u64 *buckets)
{
    const pt_s64 margin = (pt_s64)shape->extra_margin + PT_USUAL_MARGIN;
    struct extent extent = {.elides = margin >= 0};
    extent.margin = margin < 0 ? PT_USUAL_MARGIN : margin < PT_MAX_BUCKETS ? (pt_u32)margin : PT_MAX_BUCKETS;
    for (pt_u32 i = 0; buckets && i < shape->buckets; i++) {
        if (!buckets[i])
            continue;
        if (!extent.fullest)
            extent.first = i;
        extent.end = i + 1;
        extent.fullest = buckets[i] > extent.fullest ? buckets[i] : extent.fullest;
    }
    if (!extent.fullest)
        return extent;

    /* The margin never reaches an unused underflow or overflow bucket, or unused negative ones. */
    bool linear = shape->histogram == PT_HISTOGRAM_LINEAR;
    pt_u32 lowest = linear ? 1 : extent.first >= LOG_ZERO ? LOG_ZERO : 0;
    /* The ends have at most the usual margin. What a narrower one leaves out is marked only at the start. */
    for (pt_u32 i = 0; i < PT_USUAL_MARGIN; i++) {
        extent.first -= extent.first > lowest;
        extent.end += i < extent.margin && extent.end < shape->buckets - linear;
    }
    return extent;
}

static bool near_a_value(const pt_u64 *buckets, const struct extent *extent, pt_u32 bucket)
{
    const pt_u32 margin = extent->margin;
    for (pt_u32 i = bucket < margin ? 0 : bucket - margin; i <= bucket + margin && i < extent->end; i++)
        if (buckets[i])
            return true;
    return !extent->elides;
}

static void put_label(struct pt_sink *sink, const char *label, pt_s64 width)
{
    pt_sink_fill(sink, ' ', width - pt_string_length(label));
    pt_sink_write(sink, label, (pt_u64)pt_string_length(label));
    pt_sink_write(sink, " |", 2);
}

void pt_format_histogram(struct pt_sink *sink, const struct pt_stat_shape *shape, const pt_u64 *buckets)
{
    const struct extent extent = find_extent(shape, buckets);
    const pt_u64 scale = extent.fullest ? (extent.fullest - 1) / BAR_WIDTH + 1 : 1;
    pt_s64 width = pt_string_length("value");
    for (pt_u32 i = extent.first; i < extent.end; i++) {
        struct label label = label_of(shape, i);
        width = pt_string_length(label.text) > width ? pt_string_length(label.text) : width;
    }

    pt_s64 count_width = 1;
    for (pt_u64 rest = extent.fullest; rest >= 10; rest /= 10)
        count_width++;

    put_label(sink, "value", width);
    pt_sink_fill(sink, '-', BAR_WIDTH);
    pt_sink_write(sink, " count\n", 7);
    for (pt_u32 i = extent.first; i < extent.end; i++) {
        if (near_a_value(buckets, &extent, i)) {
            struct label label = label_of(shape, i);
            pt_s64 bar = (pt_s64)(buckets[i] / scale);
            put_label(sink, label.text, width);
            pt_sink_fill(sink, '@', bar);
            pt_sink_fill(sink, ' ', BAR_WIDTH - bar);
            const struct pt_argument count[] = {PT_NUMBER_ARGUMENT(count_width),
                                                PT_NUMBER_ARGUMENT((pt_s64)buckets[i])};
            pt_format(sink, " %*u\n", count, 2);
        } else if (i == extent.first || near_a_value(buckets, &extent, i - 1)) {
            pt_sink_fill(sink, ' ', width + 1);
            pt_sink_write(sink, "~\n", 2);
        }
    }
    pt_sink_fill(sink, '\n', 1);
}
