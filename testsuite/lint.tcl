# SPDX-License-Identifier: GPL-2.0-only
# Lints the tests with Tcl's own compiler, since Debian has no linter for Tcl. Tcl finds a mistake only on reaching it,
# and some tests run only under --full.
#
#   tclsh testsuite/lint.tcl FILE...    a file in a folder named lib is taken to be loaded by all the others

# Tcl's, DejaGnu's and Expect's.
set builtins [concat [info commands] {pass fail unsupported unresolved perror verbose send_log load_lib} \
    {expect log_user send spawn wait}]
set builtin_globals {env argv argv0 srcdir subdir tcl_platform}
# DejaGnu calls these.
set entry_points {pmtap_version pmtap_exit}

proc complain {file message} {
    puts "$file: $message"
    set ::status 1
}

# A body's commands, at any depth, and the variables that it names. Each procedure in it is compiled in turn.
proc compile_body {file name parameters body} {
    set code [tcl::unsupported::getbytecode lambda [list $parameters $body]]
    foreach literal [dict get $code literals] {
        if {[string match {-code 1 *} $literal] && [dict exists $literal -errorinfo]} {
            complain $file [dict get $literal -errorinfo]
        }
    }
    set called {}
    foreach command [dict get $code commands] {
        set text [dict get $command script]
        if {[regexp {^([\w-]+)(\s|$)} $text -> word]} {
            lappend called $word
            if {$word eq "proc" && [string is list $text] && [llength $text] == 4} {
                compile_body $file {*}[lrange $text 1 end]
            }
        }
    }
    set variables [lmap variable [dict get $code variables] {lindex $variable 1}]
    lappend ::bodies [dict create file $file name $name text "$parameters\n$body" called $called variables $variables]
}

# Whether the text has the name other than after a dollar sign.
proc names {text name} {
    regexp "(^|\[^\\w$:\]|\[^$\]::)$name\\M" $text
}

set status 0
set bodies {}
set library {}
set shared {}
foreach file $argv {
    set channel [open $file]
    fconfigure $channel -encoding utf-8
    set source($file) [read $channel]
    close $channel
    set defined($file) {}
    compile_body $file "" {} $source($file)
}
foreach body $bodies {
    dict with body {lappend defined($file) $name}
}
foreach file [lsearch -all -inline $argv */lib/*] {
    append library $source($file)
    lappend shared {*}$defined($file)
}
set everything [join [lmap file $argv {set source($file)}] \n]

foreach body $bodies {
    dict with body {}
    foreach word [lsort -unique $called] {
        if {$word ni [concat $builtins $shared $defined($file)]} {
            complain $file "there is no command $word"
        }
    }
    foreach variable [lsearch -all -inline -regexp $variables {^\w+$}] {
        set is_inherited [expr {$name eq "" && ($variable in $builtin_globals || [names $library $variable])}]
        if {![names $text $variable] && !$is_inherited} {
            complain $file "\$$variable is never set"
        }
    }
    set scope [expr {$name in $shared ? $everything : $source($file)}]
    if {$name ne "" && $name ni $entry_points && [regexp -all "\\m$name\\M" $scope] < 2} {
        complain $file "nothing calls $name"
    }
}
exit $status
