#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Process 1 of the guest that package.exp boots. Each step's status and output go to the second serial port.

export PATH=/usr/sbin:/usr/bin HOME=/root
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mountpoint -q /dev || mount -t devtmpfs devtmpfs /dev
mount -t debugfs debugfs /sys/kernel/debug
mount -t securityfs securityfs /sys/kernel/security
cd /root || exit

step() {
    sh -c "$2" >out 2>err
    printf '@case %s %s\n%s\n@err\n%s\n@end\n' "$1" $? "$(base64 out)" "$(base64 err)" >/dev/ttyS1
}

export READS='dd if=/dev/zero of=/dev/null bs=4k count=1000'
export MEASURE='probe kernel.function("vfs_read") { measure() }'
export NO_COMPILER=/root/bare
mkdir $NO_COMPILER
ln -s /usr/bin/pmtap-run /usr/bin/dd /usr/bin/sleep $NO_COMPILER
cat >sized.stp <<'END'
global size = 1, label = "none"
probe kernel.function("vfs_read") { if ($count == size) measure(label) }
END

# shellcheck disable=SC2016 # each step's own shell expands its text
{
    step install 'dpkg -i /packages/*.deb'
    step kaslr 'grep -w _text /proc/kallsyms; cat /proc/cmdline'
    step doctor 'pmtap doctor'
    step measure 'pmtap -e "$MEASURE" -c "$READS" --format json'
    step stat 'pmtap stat vfs_read -- $READS'
    step selftest 'pmtap selftest --sign-key /packages/key.pem --sign-cert /packages/cert.der; ! grep selftest /proc/modules'
    step no_dwarf 'pmtap -e "probe kernel.statement(\"vfs_read@fs/read_write.c:*\") {}"'
    step user 'setpriv --reuid nobody env HOME=/tmp pmtap -e "$MEASURE" -c true'
    step killed 'pmtap -e "probe begin { println(\"armed\") } $MEASURE" >log & until grep -qs armed log; do sleep 1; done
        kill -9 $!; while grep -q pmtap /proc/modules; do sleep 1; done; cat /sys/kernel/debug/kprobes/list'

    step build 'pmtap -p4 -m sized sized.stp'
    step runner 'PATH=$NO_COMPILER pmtap-run sized.ko size=4096 label=pages -c "$READS" -o table --save saved.json &&
        cat table && pmtap report saved.json --format csv'
    step attach 'sleep 1000 & PATH=$NO_COMPILER pmtap-run sized.ko -x $! -T 1; status=$?; kill $!; exit $status'
    step signed_twice 'for i in 1 2; do
            pmtap -e "$MEASURE" --sign-key /packages/key.pem --sign-cert /packages/cert.der \
                -c "touch started$i; until [ -e started1 -a -e started2 ]; do sleep 1; done; $READS" &
        done; wait'
    step left 'grep -c pmtap /proc/modules'

    step no_headers 'cd /lib/modules/$(uname -r); mv build away; pmtap -e "$MEASURE"; pmtap doctor; mv away build'
    step lockdown 'echo integrity >/sys/kernel/security/lockdown; XDG_CACHE_HOME=/root/fresh pmtap -e "$MEASURE"; ls fresh'
    step dkms 'mkdir -p /var/lib/dkms; cp /packages/key.pem /var/lib/dkms/mok.key; cp /packages/cert.der /var/lib/dkms/mok.pub
        pmtap -v -e "$MEASURE" -c true'
    step disabled 'echo 1 >/proc/sys/kernel/modules_disabled; XDG_CACHE_HOME=/root/fresh pmtap -e "$MEASURE"; ls fresh'
    step log 'dmesg | grep -cE "WARNING: CPU|BUG:|Oops"'
}
# The kernel panics, and QEMU ends.
sleep 1
