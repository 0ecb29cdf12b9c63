#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Does the same work by NFS versions 3 and 4.0, and then in each writes a file that the server cannot open at once.
set -e
./nfs_tool serve &
mapper=$!
usleep 100000
sh nfs-server.sh "+3 +4"
./nfs_tool intrude
for options in vers=3,nolock,port=2049,mountport=111,mountproto=tcp,proto=tcp vers=4.0,clientaddr=127.0.0.1; do
    rm -f /tmp/served/*
    truncate -s 32k /tmp/served/old /tmp/served/held
    mount -t nfs -o "addr=127.0.0.1,rsize=8192,wsize=16384,$options" 127.0.0.1:/ /tmp/mounted
    (cd /tmp/mounted && ls >/dev/null && /work/nfs_tool work)
    dd if=/dev/zero of=/tmp/mounted/long bs=32k count=1 conv=fsync 2>/dev/null
    ./nfs_tool hold /tmp/served/held &
    usleep 100000
    dd if=/dev/zero of=/tmp/mounted/held bs=7 count=1 conv=notrunc,fsync 2>/dev/null
    umount /tmp/mounted
done
sh nfs-server.sh stop
kill $mapper
