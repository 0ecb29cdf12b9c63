#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Serves a folder to this same guest by NFS version 4, and works in it. The guest has no mountd, so this fills the
# kernel's tables itself.
set -e
mkdir /tmp/served /tmp/mounted
mount -t tmpfs none /tmp/served
mount -t nfsd none /proc/fs/nfsd
echo 0123456789 >/tmp/served/old
rpc=/proc/net/rpc forever=2147483647
echo "nfsd 127.0.0.1 $forever all" >$rpc/auth.unix.ip/channel
# The flags are those of fsid=0, no_subtree_check and insecure.
echo "all /tmp/served $forever $((0x2402)) 65534 65534 0" >$rpc/nfsd.export/channel
printf '%s\n' "all 1 \\x00000000 $forever /tmp/served" >$rpc/nfsd.fh/channel
echo "-3 +4" >/proc/fs/nfsd/versions
echo 10 >/proc/fs/nfsd/nfsv4gracetime
echo "tcp 2049" >/proc/fs/nfsd/portlist
echo 1 >/proc/fs/nfsd/threads
{ echo Y >/proc/fs/nfsd/v4_end_grace; } 2>/dev/null || true
mount -t nfs4 -o addr=127.0.0.1,clientaddr=127.0.0.1,vers=4.1 127.0.0.1:/ /tmp/mounted
cd /tmp/mounted
mkdir -m 755 folder
stat old >/dev/null
dd if=old of=/dev/null bs=3 skip=1 count=1 iflag=direct 2>/dev/null
dd if=/dev/zero of=old bs=5 seek=2 count=1 conv=notrunc,fsync 2>/dev/null
dd if=/dev/zero of=old bs=600k count=4 conv=notrunc,fsync 2>/dev/null
mv old folder/new
rm folder/new
cd /
umount /tmp/mounted
echo 0 >/proc/fs/nfsd/threads
