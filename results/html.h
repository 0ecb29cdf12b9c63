// SPDX-License-Identifier: GPL-2.0-only
/* The parts of a page. */
#pragma once

#include "results/call_tree.h"
#include "results/format.h"

extern const char page_diff_script[];

void html_start(const char *subject, struct strbuf *out);
/* `tag` may have attributes after its name. */
void html_element(struct strbuf *out, const char *tag, const char *text);
void html_sections(const struct sections *sections, struct strbuf *out);
/* `scales` has a factor for each event's costs, or is NULL. */
void html_flame_graph(const struct call_tree *tree, const double *scales, struct strbuf *out);
/* `script` starts the flame graph, or is NULL. */
void html_end(const char *script, struct strbuf *out);
