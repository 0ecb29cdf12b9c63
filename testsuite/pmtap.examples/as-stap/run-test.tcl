# SPDX-License-Identifier: GPL-2.0-only
# Runs one of SystemTap's test files, with the suite's own helpers, and prints its verdicts. It stands in for DejaGnu and
# for the suite's set-up, which would ask this machine what only the guest can answer.
#
#   expect run-test.tcl SUITE FOLDER/FILE.exp

lassign $argv srcdir test_file
set subdir [file dirname $test_file]

foreach verdict {pass fail untested unsupported xfail kfail} {
    proc $verdict {name args} "puts \"\\nverdict: $verdict \$name\""
}

# A failure that SystemTap expects of itself still counts.
foreach name {setup_kfail setup_xfail verbose} {
    proc $name {args} {}
}

foreach name {installtest_p uprobes_p uretprobes_p utrace_p perf_probes_p hrtimer_p min_kernel_vers_p} {
    proc $name {args} {return 1}
}
proc get_runtime_list {} {list ""}
proc istarget {pattern} {string match $pattern x86_64-pc-linux-gnu}
proc send_log {text} {puts -nonewline $text}
proc kill {signal group args} {catch {exec kill $signal -- $group}}

foreach helpers [glob $srcdir/lib/{stap_run*,gen_load}.exp] {
    source $helpers
}
source $srcdir/$test_file
