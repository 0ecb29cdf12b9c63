// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "base/strbuf.h"

/* Appends the bytes as a gzip file. They are stored and not compressed, because pmtap-run may use only libc.
 */
void gzip_store(const char *bytes, size_t size, struct strbuf *out);
