# SPDX-License-Identifier: GPL-2.0-only
# Makes the benchmark's table from lines "NAME FIGURE", and judges each target.

{ f[$1] = $2 }

# A peer's figure, or else the one that is quoted in doc/performance.md.
function peer(name, quoted) {
    return name in f ? f[name] : quoted "*"
}

function row(what, floor, systemtap, bpftrace, ours, target) {
    printf "%-58s %6s %9s %8s %6s  %s\n", what, floor, systemtap, bpftrace, ours, target
}

function at_most(figure, limit) {
    missed += figure == "" || figure > limit
    return sprintf("%-6s at most %d", figure == "" || figure > limit ? "MISSED" : "met", limit)
}

function hit(what, name, floor, systemtap, bpftrace, limit) {
    row(what, f[floor], systemtap, bpftrace, f[name], limit == "" ? "" : at_most(f[name], limit))
}

function heading(text) {
    printf "\n%s\n", text
}

# The larger case may cost a fifth more than the smaller.
function growth(what, small, large, floor) {
    hit(what, large, floor, "", "", 1.2 * f[small])
}

# pmtap is to be lighter than function_graph, whose figure stands in the column of the floor.
function graph(what, prefix, work) {
    hit(what " (" f[prefix "bare-" work] " with no tracer)", prefix "graph-" work, prefix "function-graph-" work, "", "",
        f[prefix "function-graph-" work] - 1)
}

function details(arch) {
    hit("The same with --by cgroup", arch "by-cgroup", "", "", "", f[arch "measure"] + 150)
    hit("The same with --by caller", arch "by-caller")
    hit("The same with --slowest, if it is not among them", arch "slowest", "", "", "", f[arch "measure"] + 150)
}

END {
    row("", "floor", "SystemTap", "bpftrace", "pmtap", "target")
    heading("Instructions added to a call, x86-64")
    hit("n++", "count", "kprobe", "488*", peer("bpftrace-count", 384), 100)
    row("  with bpftrace's fentry", "", "", f["bpftrace-fentry-count"])
    row("  with its kprobe_multi", "", "", f["multi-count"])
    hit("n[execname(), pid()]++", "keyed", "kprobe", "933*", peer("bpftrace-keyed", 725), 400)
    hit("Time from entry to return, by function", "timed", "kretprobe", "3445*", peer("bpftrace-timed", 2360), 450)
    row("  with bpftrace's fentry and fexit", "", "", f["bpftrace-fentry-timed"])
    row("  with its kprobe_multi", "", "", f["multi-timed"])
    hit("measure(), with cycles and instructions", "measure", "counting", "", "", 300)
    details("")
    hit("A hit that the first test rejects", "rejected", "kprobe", "", "", f["kprobe"] + 60)
    hit("printf of three values", "printf", "kprobe", "", "", f["kprobe"] + 250)
    hit("n++ where the site must be a kprobe", "count-kprobe", "kprobe")
    row("An empty ftrace hook", f["ftrace"])
    row("An empty fprobe, at entry and return", f["fprobe"])
    hit("A context switch, with no open call", "switch", "switch-floor", "", "", f["switch-floor"] + 40)
    hit("An interrupt, with no open call", "interrupt", "interrupt-floor", "", "", f["interrupt-floor"] + 40)
    hit("measure() among 10 functions", "measure-10", "kretprobe-10")
    growth("measure() among 1,000", "measure-10", "measure-1000", "kretprobe-1000")
    hit("n++ among 10 functions", "count-10")
    growth("n++ among 1,000", "count-10", "count-1000")
    hit("An array of 100 rows", "rows-100")
    growth("An array of 100,000", "rows-100", "rows-100000")

    heading("Instructions added to a call, arm64")
    hit("n++", "arm64-count", "arm64-kprobe", "", "", 100)
    hit("Time from entry to return, by function", "arm64-timed", "arm64-kretprobe", "", "", 450)
    hit("measure(), with cycles and instructions", "arm64-measure", "arm64-counting", "", "", 300)
    details("arm64-")

    heading("Instructions added to a call in a program, x86-64")
    hit("n++", "user-count", "", "", f["bpftrace-user-count"], f["bpftrace-user-count"])
    hit("Time from entry to return", "user-timed", "", "", f["bpftrace-user-timed"], f["bpftrace-user-timed"])
    hit("measure(), with cycles and instructions", "user-measure")

    heading("Instructions added by a graph of do_sys_openat2; the floor is function_graph")
    graph("x86-64: open and close", "", "open")
    graph("x86-64: getppid", "", "getppid")
    graph("arm64: open and close", "arm64-", "open")
    graph("arm64: getppid", "arm64-", "getppid")

    heading("Output and sharing, x86-64")
    hit("Lines lost, at " f["paced-rate"] " a second", "paced-lost", "", "", "", 0)
    f["shared"] = f["shared-count"] + f["shared-keyed"] + f["shared-statistic"] + f["shared-keyed-statistic"] + f["shared-measure"]
    hit("Cache lines shared by counts, statistics and measure()", "shared", "", "", "", 0)
    hit("Cache lines shared by samples", "shared-sample", "", "", "", 0)
    hit("The same for n = n + 1, which must share", "shared-control")

    heading("A whole run with no hit, in the guest's milliseconds")
    hit("1 entry probe", "attach-1", "", "", f["bpftrace-attach-1"])
    hit("1,000 entry probes", "attach-1000", "", "", f["bpftrace-attach-1000"], f["bpftrace-attach-1000"])
    row("The same with bpftrace's kprobe_multi (fprobe)", "", "", f["bpftrace-attach-multi-1000"])
    hit("1,000 return probes", "attach-return-1000")
    hit("Measuring tcp_*, xfrm_* and ip_*, x86-64", "wide", "", "", "", 1200)
    hit("The same on arm64", "arm64-wide", "", "", "", 1200)

    heading("From a script to a module, in this machine's milliseconds")
    hit("The first, with the runtime's build", "start-first", "", peer("stap-first", 23000), "", peer("stap-first", 23000) / 2)
    hit("A new script", "start-new", "", peer("stap-new", 4000), "", peer("stap-new", 4000) / 60)
    hit("A script seen before", "start-seen", "", f["stap-seen"], "", peer("stap-seen", 431) / 10)
    hit("Megabytes for a new script", "start-new-memory", "", peer("stap-new-memory", 307), "", 59)

    heading("The HTML page of 5,000 functions, in this machine's milliseconds")
    hit("Opening it in Chromium", "page-open", "", "", "", 1000)
    hit("The slowest of a search, a zoom, inverting and sorting", "page-action", "", "", "", 200)

    printf "\n* Quoted, and not measured here."
    if ("stap-version" in f)
        printf " The rest are from SystemTap %s and bpftrace %s.", f["stap-version"], f["bpftrace-version"]
    printf "\nTargets missed: %d\n", missed
}
