// SPDX-License-Identifier: GPL-2.0-only
/* perf's spellings of options, in the commands where SystemTap's meaning of them makes no sense. */
#pragma once

/* pmtap's name for what was typed after `command`, which may be NULL. `value` is the word that may be its
 * value. */
const char *perf_option_name(const char *command, const char *typed, const char *value);
