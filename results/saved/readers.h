// SPDX-License-Identifier: GPL-2.0-only
/* A reader for each kind of document. The document's arena is the result's. */
#pragma once

#include "results/samples.h"
#include "results/saved/document.h"
#include "results/stall.h"

void saved_read_profile(struct document *document, json_object *root, struct profile *profile);
void saved_read_samples(struct document *document, json_object *root, struct samples *samples);
void saved_read_stall(struct document *document, json_object *root, struct stall *stall);
