#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Adds the disk 1:0:2:3 as sdb, writes 12 KiB, reads twice 20 KiB while its driver is often busy, and takes it away.
set -e
await() {
    while [ ! -e "$1" ]; do usleep 20000; done
}
await /dev/sda
cd /sys/bus/pseudo/drivers/scsi_debug
echo 0 >num_tgts
echo 1 >add_host
usleep 200000
echo 3 >num_tgts
echo 4 >max_luns
echo "0 2 3" >/sys/class/scsi_host/host1/scan
await /dev/sdb
echo kyber >/sys/block/sdb/queue/scheduler
dd if=/dev/zero of=/dev/sdb bs=12k count=1 oflag=direct 2>/dev/null
echo 0x8000 >opts
echo 2 >every_nth
dd if=/dev/sdb of=/dev/null bs=20k count=2 iflag=direct 2>/dev/null
# The driver then has a bad sector, whose number is 0x1234.
echo 0 >every_nth
echo 2 >opts
dd if=/dev/sdb of=/dev/null bs=512 skip=4660 count=1 iflag=direct 2>/dev/null || true
echo 0 >opts
echo 1 >/sys/block/sdb/device/rescan
echo offline >/sys/block/sdb/device/state
