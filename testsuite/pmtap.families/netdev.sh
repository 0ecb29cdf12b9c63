#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Makes the device d7, changes it in many ways, and removes it.
set -e
ip link add d7 type dummy
ip link set d7 address 02:00:00:00:00:01
ip link set d7 address 02:00:00:00:00:ab
ip link set d7 mtu 1000
ip link set d7 up
ip link set d7 promisc on
ip link set d7 promisc off
ip link set d7 multicast on
ifconfig d7 allmulti
ifconfig d7 >/dev/null
ip link set d7 down
ip link delete d7
