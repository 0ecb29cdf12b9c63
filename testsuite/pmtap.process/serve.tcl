# SPDX-License-Identifier: GPL-2.0-only
# serve.tcl URL-PATH FILE: serves that one file by HTTP on loopback. It prints its port, and ends with its input.

lassign $argv served path

proc answer {client address port} {
    fconfigure $client -translation {auto binary}
    set is_served [expr {[lindex [split [gets $client]] 1] eq $::served}]
    while {[gets $client line] > 0} {}
    set file [open $::path rb]
    set body [expr {$is_served ? [read $file] : ""}]
    close $file
    puts -nonewline $client "HTTP/1.0 [expr {$is_served ? 200 : 404}] .\r\n"
    puts -nonewline $client "Content-Length: [string length $body]\r\n\r\n$body"
    close $client
}

puts [lindex [fconfigure [socket -server answer -myaddr 127.0.0.1 0] -sockname] 2]
flush stdout
fileevent stdin readable exit
vwait forever
