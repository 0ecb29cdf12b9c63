// SPDX-License-Identifier: GPL-2.0-only
/* Writes JSON on one line, with the commas in their places. A NULL name is for an element of an array. */
#pragma once

#include "base/strbuf.h"

#include <stdbool.h>
#include <stdint.h>

/* `bracket` is '{' or '[', and then its partner. */
void json_open(struct strbuf *out, const char *name, char bracket);
void json_close(struct strbuf *out, char bracket);

/* Any bytes come out as valid UTF-8. */
void json_string(struct strbuf *out, const char *name, const char *text);
void json_count(struct strbuf *out, const char *name, uint64_t count);
void json_integer(struct strbuf *out, const char *name, int64_t integer);
/* In the fewest digits that read back as the same double. What is not finite is null. */
void json_real(struct strbuf *out, const char *name, double real);
void json_bool(struct strbuf *out, const char *name, bool truth);
void json_null(struct strbuf *out, const char *name);
