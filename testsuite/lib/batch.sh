#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The guest's side of guest_batch, which appends a call of run_case for each case.

# BusyBox's timeout wakes every second, which would show in the counts. This only sleeps.
watch_case() {
    sleep "$1"
    : >/tmp/case.late
    kill -TERM "-$(cat /tmp/case.pid)"
    sleep 10
    kill -KILL "-$(cat /tmp/case.pid)"
}

# run_case NUMBER SECONDS
run_case() {
    rm -f /tmp/case.*
    watch_case "$2" >/dev/null 2>&1 &
    watcher=$!
    # shellcheck disable=SC2016 # the inner shell expands these
    setsid sh -c 'echo $$ >/tmp/case.pid; exec sh "$0"' "/work/batch/$1.sh" >/tmp/case.out 2>/tmp/case.err
    status=$?
    kill "$watcher" 2>/dev/null
    [ -e /tmp/case.late ] && status=124
    echo "@case $1 $status"
    base64 /tmp/case.out
    echo @err
    base64 /tmp/case.err
    echo @end
}

# Fails if the kernel has kmemleak, and it finds something. It passes over blocks that are young, or new to it.
find_leaks() {
    leaks=/sys/kernel/debug/kmemleak
    [ -e $leaks ] || return 0
    sleep 6
    echo scan >$leaks && echo scan >$leaks && ! grep . $leaks >&2
}

