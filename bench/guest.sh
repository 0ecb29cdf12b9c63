# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For a benchmark that runs in a guest, and whose first two arguments are ARCH and FOLDER.

bench=$(realpath "$(dirname "$0")")
pmtap=$bench/../build/pmtap
export PMTAP_DEBUG_PATH=
arch=$1
folder=$2/$(basename "$0")-$arch
vm=(--vm="$arch-6.12" --vm-cpi 1 --vm-module "$bench/floor")
# shellcheck disable=SC2034
getppid=$([ "$arch" = arm64 ] && echo __arm64_sys_getppid || echo __do_sys_getppid)

rm -rf "$folder"
mkdir -p "$folder/cases"
"${arch/arm64/aarch64}-linux-gnu-gcc" -D_GNU_SOURCE -O2 -static -o "$folder/cases/time-calls" "$bench/time_calls.c"

cat >"$folder/cases/all.sh" <<'END'
set -e
cd cases
# added NAME WORK: what /tmp/figure has over the same work with no probe.
added() {
    echo "$1 $(($(cat /tmp/figure) - $(./time-calls "$2")))"
    rm /tmp/figure
}
# elapsed NAME COMMAND...: in the guest's milliseconds, the median of 5 runs. A run mostly waits for RCU, and so the
# kernel is first left to finish what the last one queued. One of over 10 s is not repeated.
elapsed() {
    name=$1
    shift
    : >/tmp/times
    for run in 1 2 3 4 5; do
        sleep 1
        start=$(cut -d' ' -f1 /proc/uptime)
        "$@" >/dev/null
        awk -v start="$start" '{ printf "%.0f\n", 1000 * ($1 - start) }' /proc/uptime >>/tmp/times
        [ "$(head -n 1 /tmp/times)" -lt 10000 ] || break
    done
    echo "$name $(sort -n /tmp/times | head -n 3 | tail -n 1)"
}
END

# module NAME SCRIPT [OPTION...]
module() {
    cp "$("$pmtap" "${vm[@]}" -p4 -e "$2" "${@:3}")" "$folder/cases/$1.ko"
}

# with_qemu OPTION...: x86-64 guests get these options from now on.
with_qemu() {
    printf '#!/bin/sh\nexec %q "$@" %s\n' "$(command -v qemu-system-x86_64)" "${*@Q}" >"$folder/qemu-system-x86_64"
    chmod +x "$folder/qemu-system-x86_64"
    PATH=$folder:$PATH
}

in_guest() {
    echo "$1" >>"$folder/cases/all.sh"
}

run_guest() {
    "$pmtap" vm run "${vm[@]}" --vm-timeout 1800 --vm-file "$folder/cases" -c 'sh cases/all.sh'
}
