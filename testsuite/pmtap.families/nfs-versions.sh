#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Does the same work by NFS versions 3 and 4.0, and then in each writes a file that the server cannot open at once.
set -e
attach() {
    rm -f /tmp/served/*
    truncate -s 32k /tmp/served/old /tmp/served/held
    chown 7:8 /tmp/served/old
    mount -t nfs -o "addr=127.0.0.1,rsize=8192,wsize=16384,acregmin=7,acregmax=7,$1" 127.0.0.1:/ /tmp/mounted
    ls /tmp/mounted >/dev/null
}
three=vers=3,nolock,port=2049,mountport=111,mountproto=tcp,proto=tcp
./nfs_tool serve &
mapper=$!
usleep 100000
echo 4045 >/proc/sys/fs/nfs/nlm_tcpport
echo 4050 >/sys/module/nfs/parameters/callback_tcpport
sh nfs-server.sh "+3 +4"
./nfs_tool intrude
attach $three,write=eager
(cd /tmp/mounted && /work/nfs_tool evict)
umount /tmp/mounted
for options in $three vers=4.0,clientaddr=127.0.0.1; do
    attach "$options"
    (cd /tmp/mounted && /work/nfs_tool work)
    ./nfs_tool hold /tmp/served/held &
    usleep 100000
    dd if=/dev/zero of=/tmp/mounted/held bs=7 count=1 conv=notrunc,fsync 2>/dev/null
    umount /tmp/mounted
done
# A script reads the server's counts from this write.
awk '/^net/ { printf "%d %d ", $2, $5 } /^rpc/ { print $2, $4, $5 }' /proc/net/rpc/nfsd >/dev/null
sh nfs-server.sh stop
kill $mapper
