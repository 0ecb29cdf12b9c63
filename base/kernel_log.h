// SPDX-License-Identifier: GPL-2.0-only
/* Finds a kernel's complaints in its log. */
#pragma once

/* The start of the first line that tells of a warning, an oops or a stall, or NULL. */
const char *kernel_log_first_alarm(const char *log);
