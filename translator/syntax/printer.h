// SPDX-License-Identifier: GPL-2.0-only
/* From a tree back to script text, which parses to the same tree. */
#pragma once

#include "base/strbuf.h"
#include "syntax/tree.h"

void print_script(struct strbuf *out, const struct script *script);
/* Starts where the line already is, and ends without a newline. */
void print_statement(struct strbuf *out, const struct node *statement, unsigned depth);
void print_expression(struct strbuf *out, const struct node *expression);
/* Only the components, without "?", "!" or a condition. */
void print_point_name(struct strbuf *out, const struct probe_point *point);
/* In quotes, and valid in C too: every byte outside printable ASCII is escaped. */
void print_string_literal(struct strbuf *out, const char *text);
