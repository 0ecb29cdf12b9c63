#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Works in a folder that this same guest serves by NFS version 4.
set -e
sh nfs-server.sh "-3 +4"
echo 0123456789 >/tmp/served/old
mount -t nfs4 -o addr=127.0.0.1,clientaddr=127.0.0.1,vers=4.1 127.0.0.1:/ /tmp/mounted
cd /tmp/mounted
mkdir -m 755 folder
stat old >/dev/null
dd if=old of=/dev/null bs=3 skip=1 count=1 iflag=direct 2>/dev/null
dd if=/dev/zero of=old bs=5 seek=2 count=1 conv=notrunc,fsync 2>/dev/null
dd if=/dev/zero of=old bs=600k count=4 conv=notrunc,fsync 2>/dev/null
mv old folder/new
rm folder/new
cd /work
umount /tmp/mounted
sh nfs-server.sh stop
