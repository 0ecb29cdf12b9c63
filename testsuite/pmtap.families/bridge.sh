#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Sends one ARP request across a bridge, and then has the bridge speak spanning tree.
ip link add type veth
ip link add type veth
brctl addbr br0
ip link set br0 address 02:00:00:00:00:0b
ip link set veth0 address 02:00:00:00:00:0a
brctl addif br0 veth1
brctl addif br0 veth3
ip address add 10.9.0.1/24 dev veth0
for device in veth0 veth1 veth2 veth3 br0; do
    ip link set $device up
done
sleep 2
ping -c 1 -W 1 10.9.0.2 >/dev/null
bridge=/sys/class/net/br0/bridge
echo 4096 >$bridge/priority
echo 100 >$bridge/hello_time
echo 300 >$bridge/forward_delay
echo 1 >$bridge/stp_state
sleep 2
for device in br0 veth0 veth2; do
    ip link delete $device
done
