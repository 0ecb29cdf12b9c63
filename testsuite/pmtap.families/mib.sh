#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Runs ./traffic, and compares the script's totals with what the kernel's own counters gained.
set -e
counters() {
    awk '{ for (i = 2; i <= NF; i++) if (NR % 2) names[i] = $i; else print $1 names[i], $i }' \
        /proc/net/snmp /proc/net/netstat
}
limits=$(cat /proc/sys/net/ipv4/tcp_mem)
counters >/tmp/before
./traffic
counters >/tmp/after
echo "$limits" >/proc/sys/net/ipv4/tcp_mem
echo 0 >/proc/sys/net/ipv4/ip_forward
echo 0 >/proc/sys/net/ipv6/conf/all/forwarding
awk 'FILENAME == "/tmp/before" { gain[$1] -= $2; next } FILENAME == "/tmp/after" { gain[$1] += $2; next }
     { print $1, ($2 > 0 && $2 == gain[$1] ? "agrees" : $2 " but the kernel has " gain[$1]) }' \
    /tmp/before /tmp/after /proc/systemtap/*/totals
