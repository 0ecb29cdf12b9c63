// SPDX-License-Identifier: GPL-2.0-only
#include "loader/mappings.h"

#include "abi/analysis.h"
#include "base/file.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 512 << 10,
};

/* The records of perf_event_open(2) that are asked for. Each ends in its time. */
union perf_record {
    struct perf_event_header header;
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        uint64_t start, size, offset, device, inode, generation, protection;
        char path[];
    } mapping;
    struct {
        struct perf_event_header header;
        uint32_t pid, parent;
    } task;
    struct {
        struct perf_event_header header;
        uint64_t id, count;
    } lost;
    char bytes[UINT16_MAX + 1];
};

static void send_change(struct mapping_watch *watch, const struct pt_mapping_report *report, const char *path)
{
    AUTO_STRBUF struct strbuf payload = {0};
    strbuf_append(&payload, report, sizeof(*report));
    strbuf_puts(&payload, path);
    output_record(watch->output, &(struct pt_record){PT_RECORD_MAPPING, .size = (pt_u32)payload.length},
                  payload.data);
}

static void send_running(struct mapping_watch *watch, pt_u32 pid)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_STRBUF struct strbuf maps = {0};
    /* It may have gone. */
    error_free(file_read(arena_printf(&arena, "/proc/%u/maps", pid), SIZE_MAX / 2, &maps));
    char *rest = maps.data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        struct pt_mapping_report report = {.pid = pid};
        char permissions[5];
        int path = 0;
        /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
        sscanf(line, "%llx-%llx %4s %llx %*s %llu %n", &report.start, &report.size, permissions,
               &report.offset, &report.inode, &path);
        report.size -= report.start;
        if (path && strchr(permissions, 'x'))
            send_change(watch, &report, line + path);
    }
}

static size_t mapped_size(void)
{
    return (size_t)getpagesize() + BUFFER_SIZE;
}

/* The mapping keeps the event alive, and so keeps it in the poll set. */
static struct error *watch_cpu(struct mapping_watch *watch, int cpu)
{
    const struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof(attr),
        .config = PERF_COUNT_SW_DUMMY,
        .sample_type = PERF_SAMPLE_TIME,
        .sample_id_all = 1,
        .mmap = 1,
        .mmap2 = 1,
        .comm = 1,
        .comm_exec = 1,
        .task = 1,
        .watermark = 1,
        .wakeup_watermark = BUFFER_SIZE / 4,
    };
    AUTO_CLOSE int event = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (event < 0 && (errno == ENODEV || errno == EINVAL))
        return NULL; /* no such CPU is online */
    void *buffer =
        event < 0 ? MAP_FAILED : mmap(NULL, mapped_size(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (buffer != MAP_FAILED)
        VEC_PUSH(&watch->buffers, buffer);
    if (buffer == MAP_FAILED ||
        epoll_ctl(watch->ready, EPOLL_CTL_ADD, event, &(struct epoll_event){.events = EPOLLIN}))
        return error_errno(errno, "cannot follow what programs map");
    return NULL;
}

struct error *mapping_watch_start(struct mapping_watch *watch, struct output *output, bool wants_running)
{
    AUTO_ARENA struct arena arena = {0};
    string_vec cpus = {0}, processes = {0};
    *watch = (struct mapping_watch){output, .ready = epoll_create1(EPOLL_CLOEXEC)};
    TRY(folder_list(&arena, "/sys/devices/system/cpu", &cpus));
    VEC_EACH(name, &cpus)
        if (strncmp(*name, "cpu", 3) == 0 && strspn(*name + 3, "0123456789"))
            TRY(watch_cpu(watch, (int)strtol(*name + 3, NULL, 10)));
    if (wants_running)
        TRY(folder_list(&arena, "/proc", &processes));
    VEC_EACH(name, &processes)
        if (strspn(*name, "0123456789"))
            send_running(watch, (pt_u32)strtoul(*name, NULL, 10));
    return NULL;
}

static void translate(struct mapping_watch *watch, const union perf_record *record)
{
    struct pt_mapping_report report = {.pid = record->task.pid};
    const uint32_t type = record->header.type;
    memcpy(&report.time, record->bytes + record->header.size - sizeof(report.time), sizeof(report.time));
    if (type == PERF_RECORD_MMAP2) {
        report.start = record->mapping.start;
        report.size = record->mapping.size;
        report.offset = record->mapping.offset;
        report.inode = record->mapping.inode;
        send_change(watch, &report, record->mapping.path);
    } else if (type == PERF_RECORD_FORK && record->task.pid != record->task.parent) {
        report.change = PT_FORKS;
        report.parent = record->task.parent;
        send_change(watch, &report, "");
    } else if (type == PERF_RECORD_COMM && (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)) {
        report.change = PT_EXECS;
        send_change(watch, &report, "");
    } else if (type == PERF_RECORD_LOST) {
        watch->lost += record->lost.count;
    }
}

void mapping_watch_read(struct mapping_watch *watch)
{
    static union perf_record record;
    VEC_EACH(each, &watch->buffers) {
        struct perf_event_mmap_page *buffer = *each;
        const char *data = (const char *)buffer + buffer->data_offset;
        const uint64_t head = __atomic_load_n(&buffer->data_head, __ATOMIC_ACQUIRE);
        for (uint64_t tail = buffer->data_tail; tail < head; tail += record.header.size) {
            /* Records are aligned, so a header never wraps. */
            memcpy(&record.header, data + tail % BUFFER_SIZE, sizeof(record.header));
            for (size_t i = sizeof(record.header); i < record.header.size; i++)
                record.bytes[i] = data[(tail + i) % BUFFER_SIZE];
            translate(watch, &record);
        }
        __atomic_store_n(&buffer->data_tail, head, __ATOMIC_RELEASE);
    }
}

void mapping_watch_stop(struct mapping_watch *watch)
{
    VEC_EACH(buffer, &watch->buffers)
        munmap(*buffer, mapped_size());
    free(watch->buffers.items);
    cleanup_close(&watch->ready);
    *watch = (struct mapping_watch){.ready = -1};
}
