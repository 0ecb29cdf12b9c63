#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Runs a command while the loopback device has fd00::2 and fd00::3, and packets are forwarded.
set -e
forward() {
    echo "$1" >/proc/sys/net/ipv4/ip_forward
    echo "$1" >/proc/sys/net/ipv6/conf/all/forwarding
}
ip address add fd00::2/128 dev lo
ip address add fd00::3/128 dev lo
forward 1
usleep 200000
"$@"
forward 0
ip address del fd00::2/128 dev lo
ip address del fd00::3/128 dev lo
