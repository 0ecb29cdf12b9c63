// SPDX-License-Identifier: GPL-2.0-only
/* arm64's vDSO is built without tables for unwinding, so they are worked out from its code. */
#pragma once

#include "base/strbuf.h"
#include "target/program_image.h"

/* Appends the contents of an .eh_frame. `file` has the image's bytes, whose offsets are their addresses. */
void vdso_frames_write(const struct program_image *image, const struct strbuf *file, struct strbuf *frames);
