// SPDX-License-Identifier: GPL-2.0-only
/* A boot takes seconds, so each kind of guest boots once, and later ones start from its saved state. */
#pragma once

#include "guests/session.h"

/* As session_boot(), which it falls back on. A verbose guest always boots, so that its messages show. */
MUST_CHECK struct error *snapshot_boot(struct session *session, const struct qemu_config *config,
                                       unsigned timeout);
