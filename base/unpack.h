// SPDX-License-Identifier: GPL-2.0-only
/* Compressed modules and kernels, through the usual programs. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

/* Appends the bytes to `out`, decompressed if they start as xz, zstd, gzip or lz4 data does. */
MUST_CHECK struct error *unpack_bytes(const char *bytes, size_t size, struct strbuf *out);
MUST_CHECK struct error *unpack_file(const char *path, struct strbuf *out);
