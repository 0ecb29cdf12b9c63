// SPDX-License-Identifier: GPL-2.0-only
/* Names and keys come from the kernel as any bytes at all. These make them safe to show. */
#pragma once

#include "base/arena.h"
#include "base/strbuf.h"

/* Valid UTF-8, with each byte of anything else as \xNN. Control characters stay. */
const char *text_valid(struct arena *arena, const char *bytes);
/* The same, with control characters as \xNN too. */
const char *text_printable(struct arena *arena, const char *bytes);

/* The terminal columns that printable text takes. */
size_t text_width(const char *text);
/* Printable text cut to `width`, with an ellipsis where it was longer. */
const char *text_fit(struct arena *arena, const char *text, size_t width);
/* The same, but it is the middle that goes: kernel functions often differ only in how their names end. */
const char *text_fit_ends(struct arena *arena, const char *text, size_t width);
