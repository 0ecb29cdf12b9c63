# SPDX-License-Identifier: GPL-2.0-only
# Runs one of SystemTap's test files, with the suite's own helpers, and prints its verdicts. It stands in for DejaGnu
# and for the suite's set-up, which would ask this machine what only the guest can answer.
#
#   expect run-test.tcl SUITE FOLDER/FILE.exp

lassign $argv srcdir test_file
set subdir [file dirname $test_file]

proc report {verdict name args} {
    puts "\nverdict: $verdict $name"
}

proc answer {value args} {
    return $value
}

proc signal_group {signal group args} {
    catch {exec kill $signal -- $group}
}

proc is_target {pattern} {
    string match $pattern x86_64-pc-linux-gnu
}

proc stand_in {names args} {
    foreach name $names {
        interp alias {} $name {} {*}$args
    }
}

foreach verdict {pass fail untested unsupported xfail kfail} {
    stand_in $verdict report $verdict
}
# A failure that SystemTap expects of itself still counts.
stand_in {setup_kfail setup_xfail verbose} answer ""
stand_in {installtest_p uprobes_p uretprobes_p utrace_p perf_probes_p hrtimer_p min_kernel_vers_p} answer 1
stand_in get_runtime_list answer [list ""]
stand_in istarget is_target
stand_in send_log puts -nonewline
stand_in kill signal_group

foreach helpers [glob $srcdir/lib/{stap_run*,gen_load}.exp] {
    source $helpers
}
source $srcdir/$test_file
