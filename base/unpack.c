// SPDX-License-Identifier: GPL-2.0-only
#include "base/unpack.h"

#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct {
    const char *magic, *program;
} packers[] = {
    {"\3757zXZ", "xz"},
    {"\x28\xb5\x2f\xfd", "zstd"},
    {"\x1f\x8b", "gzip"},
    {"\x02\x21\x4c\x18", "lz4"},
};

static struct error *filter(const char *program, const char *bytes, size_t size, struct strbuf *out)
{
    AUTO_CLOSE int input = memfd_create("pmtap-packed", MFD_CLOEXEC);
    if (input < 0)
        return error_errno(errno, "cannot create a file in memory");
    TRY(file_write_fd(input, "a file in memory", bytes, size));
    lseek(input, 0, SEEK_SET);
    return process_read(&(struct process_spec){.argv = ARGV(program, "-dc"), .input = input}, out);
}

struct error *unpack_bytes(const char *bytes, size_t size, struct strbuf *out)
{
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        size_t length = strlen(packers[i].magic);
        if (size >= length && memcmp(bytes, packers[i].magic, length) == 0)
            return filter(packers[i].program, bytes, size, out);
    }
    strbuf_append(out, bytes, size);
    return NULL;
}

struct error *unpack_file(const char *path, struct strbuf *out)
{
    AUTO_STRBUF struct strbuf packed = {0};
    TRY(file_read(path, 1 << 30, &packed));
    struct error *error = unpack_bytes(strbuf_text(&packed), packed.length, out);
    return error ? error_wrap(error, "cannot decompress %s", path) : NULL;
}
