#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Runs "variables files" with a new file system in /tmp/m, and with a scheduler on both of its disks.
set -e
mkdir /tmp/m
truncate -s 4M /tmp/d
losetup /dev/loop6 /tmp/d
mke2fs -b 4096 /dev/loop6 >/dev/null
mount -t ext4 /dev/loop6 /tmp/m
echo kyber >/sys/block/nullb0/queue/scheduler
echo kyber >/sys/block/loop6/queue/scheduler
echo 4 >/sys/block/nullb0/queue/max_sectors_kb
./variables files
umount /tmp/m
