#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Serves /tmp/served to this same guest, in the versions of NFS that $1 gives; or, with "stop", ends that. The guest has
# no mountd, so this fills the kernel's tables itself.
set -e
if [ "$1" = stop ]; then
    echo 0 >/proc/fs/nfsd/threads
    umount /proc/fs/nfsd
    rm -r /tmp/served/* 2>/dev/null || true
    exit
fi
if [ ! -d /tmp/served ]; then
    mkdir /tmp/served /tmp/mounted
    mount -t tmpfs none /tmp/served
fi
mount -t nfsd none /proc/fs/nfsd
rpc=/proc/net/rpc forever=2147483647
echo "nfsd 127.0.0.1 $forever all" >$rpc/auth.unix.ip/channel
# The flags are those of fsid=0, no_subtree_check and insecure.
echo "all /tmp/served $forever $((0x2402)) 65534 65534 0" >$rpc/nfsd.export/channel
printf '%s\n' "all 1 \\x00000000 $forever /tmp/served" >$rpc/nfsd.fh/channel
echo "$1" >/proc/fs/nfsd/versions
echo 10 >/proc/fs/nfsd/nfsv4gracetime
echo 65536 >/proc/fs/nfsd/max_block_size
echo "tcp 2049" >/proc/fs/nfsd/portlist
echo 1 >/proc/fs/nfsd/threads
{ echo Y >/proc/fs/nfsd/v4_end_grace; } 2>/dev/null || true
{ echo Y >/proc/fs/lockd/nlm_end_grace; } 2>/dev/null || true
