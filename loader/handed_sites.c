// SPDX-License-Identifier: GPL-2.0-only
#include "loader/handed_sites.h"

#include "abi/handed_sites.h"
#include "abi/wire.h"
#include "base/file.h"

#include <errno.h>
#include <sys/ioctl.h>

static struct error *decode(struct arena *arena, const struct strbuf *bytes, struct manifest *manifest,
                            const void **table)
{
    const struct pt_handed_sites *header = (const void *)bytes->data;
    if (bytes->length < sizeof(*header) || pt_handed_size(header) > bytes->length)
        return error_new("it is cut short");
    const size_t size = pt_handed_size(header);
    TRY(manifest_decode(arena, bytes->data + size, bytes->length - size, manifest));
    if (manifest->sites.count != header->site_count)
        return error_new("its manifest is damaged");
    *table = arena_copy(arena, header, size);
    return NULL;
}

struct error *handed_sites_read(struct arena *arena, const char *path, struct module_file *module,
                                const void **table)
{
    if (!path && module->manifest.takes_sites)
        return error_hint(error_new("%s has no functions of its own to measure", module->path),
                          "name them: pmtap stat --module %s FUNCTION...", module->path);
    if (!path)
        return NULL;
    if (!module->manifest.takes_sites)
        return error_hint(error_new("%s has probes of its own, and can measure no others", module->path),
                          "build one for --module with no function: pmtap stat -p4 -m NAME");
    AUTO_STRBUF struct strbuf bytes = {0};
    TRY(file_read(path, (size_t)1 << 30, &bytes));
    struct error *error = decode(arena, &bytes, &module->manifest, table);
    return error ? error_wrap(error, "cannot use the table of sites %s", path) : NULL;
}

struct error *handed_sites_send(int device, const void *table)
{
    if (!table || ioctl(device, PT_REQUEST_TAKE_SITES, table) == 0)
        return NULL;
    const int code = errno;
    struct error *error = error_errno(code, "the module refuses the table of sites");
    return code == EINVAL ? error_hint(error, "if another version of pmtap built it, build it again") : error;
}
