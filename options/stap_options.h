// SPDX-License-Identifier: GPL-2.0-only
/* The options of SystemTap's that pmtap refuses. */
#pragma once

/* Why pmtap lacks the option; NULL if it is none of SystemTap's. */
const char *stap_option_reason(const char *name);
