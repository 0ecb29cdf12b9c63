# SPDX-License-Identifier: GPL-2.0-only
# Writes a harness's first inputs, from the suite's own files:  tclsh seeds.tcl HARNESS FOLDER

lassign $argv harness folder
set top [file normalize [file dirname $argv0]/../..]

proc contents {path} {
    set channel [open $path rb]
    try {read $channel} finally {close $channel}
}

proc seed {bytes} {
    set channel [open $::folder/seed-[incr ::count] wb]
    try {puts -nonewline $channel $bytes} finally {close $channel}
}

proc seed_files {args} {
    foreach pattern $args {
        foreach path [glob -directory $::top $pattern] {
            seed [contents $path]
        }
    }
}

# As runtime/abi/wire.h has them.
proc record {kind count id payload} {
    regexp {enum pt_record_kind \{(.*?)\}} [contents $::top/runtime/abi/wire.h] -> kinds
    set kind [lsearch [regexp -all -inline -line {^    PT_RECORD_\w+} $kinds] "    PT_RECORD_$kind"]
    string cat [binary format ssii $kind $count $id [string length $payload]] $payload
}

proc seed_records {} {
    set tally [binary format w10 {2 30 20 40 30 10 20 500 0 0}]
    set records [list \
        [record PRINT 2 0 [binary format iwia2 -1 7 2 hi]] \
        [record PRINT 5 1 [binary format iwiwia2iwiw -1 9 -1 1 2 hi -1 4 -1 255]] \
        [record PRINT 3 3 [binary format ia2iwia2 2 hi -1 2 2 hi]] \
        [record HISTOGRAM 0 0 [binary format iiwwiiw3 2 3 0 10 0 0 {1 2 3}]] \
        [record WARNING 0 0 warning] [record ERROR 0 1 error] \
        [record SITE 0 1 [binary format ississw 22 1 1 1 0 0 3]] \
        [record CALIBRATION 0 0 [binary format w8 {1 2 3 4 5 6 7 8}]] \
        [record KEY 0 5 [binary format iiwa3 1 1 0 key]] \
        [record ROW 2 5 [binary format w6 {2 0 2 0 0 0}]$tally$tally] \
        [record BUCKETS 0 5 [binary format iiw16 0 1 [lrepeat 16 1]]] \
        [record PATH 0 7 [binary format ii 1 5]] \
        [record PATH_COST 0 7 [binary format w5 {2 30 20 30 20}]] \
        [record CALL 0 5 [binary format wwiiiiwa16ww 2 8 1 1 0 0 1 task 6 3]] \
        [record CALL 0 5 [binary format wwiiiiwa16ww 1 9 1 1 0 0 0 task 10 5]] \
        [record FRAME 0 0 [binary format wwwiia1 64 60 9 1 0 f]] \
        [record SLOW_CALL 0 5 [binary format wwiiiiwa16ww 1 9 1 1 0 0 0 task 10 5][binary format w9iiwa13 \
            {1 2 3 4 5 6 7 8 -2} 1 1 64 text]] \
        [record INTERVAL 0 0 [binary format ww 0 1000000000]] \
        [record PRINT_PROFILE 0 0 ""] [record RESET_PROFILE 0 0 ""] [record COMMAND 0 0 true]]
    # A row whose counts overflow a signed number when they are added, subtracted or reset.
    set extreme [record ROW 0 1 [binary format w6 [list [expr {-2**63}] 0 1 0 0 0]]]
    seed b$extreme$extreme$extreme[record RESET_PROFILE 0 0 ""]
    foreach batch [list {*}$records [join $records ""]] {
        seed b$batch
        seed r[binary format ww 0 [string length $batch]]$batch
    }
}

# The first word of each row of the tables of encodings.
proc seed_events {} {
    set tests [contents $::top/testsuite/pmtap.events/names.exp]
    foreach {-> name} [regexp -all -inline -line {^ +(\S+) +\{} $tests] {
        seed $name
    }
}

file mkdir $folder
switch $harness {
    syntax - script {seed_files testsuite/pmtap.*/*.stp examples/*.stp}
    saved {seed_files testsuite/pmtap.*/*.json}
    events seed_events
    records seed_records
}
