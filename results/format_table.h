// SPDX-License-Identifier: GPL-2.0-only
/*
 * The formats. Whoever needs them defines FORMAT and CALL_FORMAT, and includes this. The first is the
 * default.
 *
 *     FORMAT(name, fields of struct format...)   has write_name(), write_samples_name() and
 * write_stall_name() CALL_FORMAT(name)                          shows single calls, and has only write_name()
 */
/* clang-format off */
FORMAT(table, .shares_output = true, .repeats = true, .selects_rows = true)
FORMAT(json, .repeats = true, .selects_rows = true)
FORMAT(csv, .selects_rows = true)
FORMAT(folded)
FORMAT(html)
CALL_FORMAT(trace)
/* clang-format on */
