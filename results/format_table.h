// SPDX-License-Identifier: GPL-2.0-only
/*
 * The formats. Whoever needs them defines the three macros, and includes this. The first is the default.
 * Each takes a name, and then fields of struct format.
 *
 *     CALL_FORMAT   has write_name(), for a profile
 *     COST_FORMAT   has write_samples_name() too
 *     FORMAT        has write_stall_name() too
 */
/* clang-format off */
FORMAT(table, .shares_output = true, .repeats = true, .selects_rows = true)
FORMAT(json, .repeats = true, .selects_rows = true)
FORMAT(csv, .repeats_intervals = true, .selects_rows = true)
FORMAT(folded)
FORMAT(html)
CALL_FORMAT(trace, .shows_calls = true)
COST_FORMAT(callgrind)
COST_FORMAT(pprof, .is_binary = true)
COST_FORMAT(prometheus, .repeats = true, .accumulates = true)
/* clang-format on */
