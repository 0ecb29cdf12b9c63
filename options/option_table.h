// SPDX-License-Identifier: GPL-2.0-only
/*
 * The options of pmtap and pmtap-run. Whoever needs them defines OPTION and VM_OPTION, and includes this.
 *
 *     OPTION(KIND, member, "name", "VALUE" or NULL, who takes it, "help" or NULL to hide it, more fields...)
 *
 * A row declares its member of struct options. A VM_OPTION's is in `vm`, and needs --vm. pmtap passes on to
 * pmtap-run each option that has FOR_RUNNER. rows.h has the kinds and the further fields.
 */
/* clang-format off */
OPTION(TEXT, script, "-e", "SCRIPT", FOR_SCRIPT, "run this script")
OPTION(OPTIONAL_TEXT, example, "--example", "NAME", FOR_SCRIPT, "run a script that comes with pmtap, or list them")
OPTION(TEXT, list, "-l", "POINT", FOR_SCRIPT, "list the probe points that match")
OPTION(TEXT, list_vars, "-L", "POINT", FOR_SCRIPT, "list them with their variables")
OPTION(LIST, include_dirs, "-I", "DIR", FOR_SCRIPT, "look for library scripts here too, and trust them as -g does")
OPTION(LIST, defines, "-D", "NAME=VALUE", FOR_TRACING, "set a limit, such as MAXACTION", .check = check_define)
OPTION(LIST, globals, "-G", "NAME=VALUE", FOR_SCRIPT, "set a global variable", .check = check_assignment)
OPTION(NUMBER, last_pass, "-p", "1..5", FOR_TRACING,
       "stop after: 1 parse, 2 check, 3 emit C, 4 build, 5 run", .maximum = 5, .initial = 5)
OPTION(FLAG, unoptimized, "-u", NULL, FOR_SCRIPT, "do not optimise the script")
OPTION(FLAG, times_handlers, "-t", NULL, FOR_SCRIPT, "print at the end how often each probe ran, and for how long")
OPTION(TEXT, compatible, "--compatible", "VERSION", FOR_SCRIPT,
       "the release of SystemTap that systemtap_v gives (default " SYSTEMTAP_VERSION ")", .check = check_version)
OPTION(FLAG, no_warnings, "-w", NULL, FOR_TRACING, "print no warnings")
OPTION(FLAG, strict, "-W", NULL, FOR_SCRIPT, "refuse a script that has a warning")
OPTION(FLAG, guru, "-g", NULL, FOR_SCRIPT, "guru mode: allow embedded C, and changes to the kernel")
OPTION(FLAG, no_time_limits, "--suppress-time-limits", NULL, FOR_SCRIPT,
       "with -g, lift MAXACTION and the overload guard")
OPTION(NUMBER, max_probes, "--max-probes", "N", FOR_TRACING,
       "refuse more probe sites (default 5000)", .maximum = INT_MAX, .initial = 5000)
OPTION(FLAG, no_dwarf, "--no-dwarf", NULL, FOR_TRACING, "use only the symbol table and BTF")
OPTION(FLAG, skip_bad_variables, "--skip-badvars", NULL, FOR_SCRIPT, "read a $variable that is missing or faults as 0")
OPTION(FLAG, suppress_errors, "--suppress-handler-errors", NULL, FOR_SCRIPT,
       "let an error end its handler, silently, and not the run")
OPTION(LIST, described, "-d", "FILE", FOR_SCRIPT, "unwind and name this program or library too, and its libraries")
/* SystemTap needs these to name addresses. Here every loaded module and every needed library has names. */
OPTION(FLAG, ignored_all_modules, "--all-modules", NULL, FOR_SCRIPT, NULL)
OPTION(FLAG, ignored_ldd, "--ldd", NULL, FOR_SCRIPT, NULL)
/* What is cached is found by all that went into it, so building it again would give the same. */
OPTION(FLAG, ignored_disable_cache, "--disable-cache", NULL, FOR_SCRIPT, NULL)

OPTION(TEXT, command, "-c", "CMD", FOR_TRACING | FOR_VM | FOR_RUNNER, "run this shell command, and stop when it ends")
OPTION(FLAG, as_caller, "--as-caller", NULL, FOR_TRACING | FOR_RUNNER,
       "under sudo, run the command as the user who called it")
OPTION(NUMBER, pid, "-x", "PID", FOR_TRACING | FOR_RUNNER,
       "make this process the target, and stop when it ends", .maximum = INT_MAX)
OPTION(FLAG, all_tasks, "-a", NULL, FOR_STAT | FOR_SAMPLE | FOR_STALL, "measure the whole machine")
OPTION(TEXT, seconds, "-T", "SECONDS", FOR_TRACING | FOR_RUNNER, "stop after this long", .check = check_seconds)
OPTION(NUMBER, buffer_mb, "-s", "MB", FOR_TRACING | FOR_RUNNER,
       "size of each CPU's output buffer", .maximum = PT_MAX_RING_SIZE >> 20)
OPTION(TEXT, events, "--events", "A,B,...", FOR_TRACING,
       "what to count (default cycles,instructions; to sample, cycles)", .check = check_not_empty, .joins = true)
OPTION(NUMBER, period, "--period", "N", FOR_SAMPLE, "take a sample every N events", .maximum = UINT_MAX)
OPTION(NUMBER, hz, "--hz", "N", FOR_SAMPLE,
       "take N samples a second on each CPU (default 997)", .maximum = PT_MAX_SAMPLE_HZ)
OPTION(FLAG, stacks, "--stacks", NULL, FOR_SAMPLE, "record call stacks, for folded and the flame graph")
OPTION(FLAG, memory, "--memory", NULL, FOR_SAMPLE, "list loads by latency, data symbol and cache level")
OPTION(FLAG, branches, "--branches", NULL, FOR_SAMPLE, "list hot and mispredicted branches")
OPTION(NUMBER, slowest, "--slowest", "N", FOR_MEASURING | FOR_RUNNER,
       "also keep the N most costly calls, with their arguments, stacks and callees", .maximum = PT_MAX_SLOWEST)
OPTION(TEXT, interval, "--interval", "SECONDS", FOR_MEASURING | FOR_SAMPLE | FOR_RUNNER,
       "also print each interval's own figures", .check = check_interval)
OPTION(TEXT, split, "--by", "KEY", FOR_STAT | FOR_SAMPLE | FOR_RUNNER,
       "split each row by process, pid, thread, cpu, cgroup or caller", .check = check_split)
OPTION(TEXT, cgroup, "--cgroup", "PATH", FOR_STAT | FOR_SAMPLE | FOR_RUNNER,
       "measure only this cgroup, and those below it", .check = check_cgroup)
OPTION(FLAG, raw, "--raw", NULL, FOR_MEASURING | FOR_SELFTEST | FOR_RUNNER, "leave the probes' own cost in")
OPTION(FLAG, with_interrupts, "--with-interrupts", NULL, FOR_MEASURING | FOR_SELFTEST | FOR_SAMPLE | FOR_RUNNER,
       "leave interrupt work in")
OPTION(FLAG, with_tracers, "--with-tracers", NULL, FOR_MEASURING | FOR_STALL | FOR_RUNNER,
       "leave other tracers' probes in")
OPTION(TEXT, attach, "--attach", "auto|kprobe", FOR_MEASURING | FOR_STALL | FOR_RUNNER,
       "probe by the lightest hook (default), or only by kprobes", .check = check_attach)

OPTION(TEXT, output, "-o", "FILE", FOR_PRINTING | FOR_RUNNER, "write the output to this file", .check = check_not_empty)
OPTION(TEXT, rotation, "-S", "MB[,N]", FOR_SCRIPT | FOR_RUNNER,
       "split the file of -o at this size, and keep the last N", .check = check_rotation)
OPTION(TEXT, format, "--format", "FORMAT", FOR_PRINTING | FOR_RUNNER,
       "", .write_help = write_format_help, .check = check_format)
OPTION(FLAG, tree, "--tree", NULL, FOR_MEASURING | FOR_REPORT | FOR_RUNNER, "show the table as a call tree")
OPTION(NUMBER, depth, "--depth", "N", FOR_SCRIPT | FOR_GRAPH | FOR_REPORT,
       "go at most N calls below the root", .maximum = INT_MAX)
OPTION(LIST, excluded, "--exclude", "FUNCTION", FOR_SCRIPT | FOR_GRAPH,
       "leave a function and its callees in its caller's self cost (repeatable)", .check = check_not_empty)
OPTION(TEXT, sort, "--sort", "COLUMN", FOR_MEASURING | FOR_SAMPLE | FOR_REPORT | FOR_RUNNER,
       "order the rows by name, calls, self, mean, p99, ipc, EVENT, ...", .check = check_not_empty)
OPTION(NUMBER, top, "--top", "N", FOR_MEASURING | FOR_SAMPLE | FOR_REPORT | FOR_DIFF | FOR_RUNNER,
       "show only the first N rows", .maximum = INT_MAX)
OPTION(TEXT, min_share, "--min-share", "PERCENT", FOR_MEASURING | FOR_SAMPLE | FOR_REPORT | FOR_DIFF | FOR_RUNNER,
       "hide the rows with a smaller share of the cost (0 shows all)", .check = check_percent)
OPTION(NUMBER, log_calls, "--log-calls", "N", FOR_MEASURING | FOR_RUNNER,
       "keep the first N calls one by one, for a trace",
       .maximum = INT_MAX, .takes_zero = true, .initial = OPTION_NOT_GIVEN)
OPTION(TEXT, save, "--save", "FILE", FOR_TRACING | FOR_RUNNER,
       "also write the result as JSON", .check = check_not_empty)
OPTION(FLAG, large, "--large", NULL, FOR_REPORT | FOR_DIFF, "read a result of any size, whatever memory it takes")
OPTION(LIST, fail_above, "--fail-above", "EVENT=N%", FOR_DIFF,
       "fail when a mean is up by more (repeatable)", .check = check_threshold)
OPTION(FLAG, encode, "--encode", NULL, FOR_EVENTS, "print each event's encoding")
OPTION(TEXT, pmu, "--pmu", "NAME", FOR_EVENTS, "use this libpfm4 model, not the target's")

OPTION(TEXT, kernel, "-r", "RELEASE|BUILD_TREE", FOR_TARGETING, "target this kernel", .check = check_not_empty)
OPTION(TEXT, module_name, "-m", "NAME", FOR_TRACING,
       "name the module, and write it to NAME.ko", .check = check_module_name)
OPTION(TEXT, stat_module, "--module", "FILE", FOR_STAT,
       "build nothing, and use this module, from stat -p4 with no function", .check = check_not_empty)
OPTION(FLAG, keep, "-k", NULL, FOR_TRACING, "keep the temporary folder")
OPTION(TEXT, sign_key, "--sign-key", "FILE", FOR_TRACING | FOR_SELFTEST, "sign the module with this private key")
OPTION(TEXT, sign_cert, "--sign-cert", "FILE", FOR_TRACING | FOR_SELFTEST, "the certificate of that key")

VM_OPTION(OPTIONAL_TEXT, guest, "--vm", "GUEST", FOR_ALL,
          "target a throw-away QEMU guest (default " VM_DEFAULT_GUEST ")", .check = check_not_empty)
VM_OPTION(TEXT, model, "--vm-model", "NAME", FOR_TARGETING,
          "the guest's CPU, by QEMU's name, such as EPYC or neoverse-n1", .check = check_not_empty)
VM_OPTION(NUMBER, cpus, "--vm-cpus", "N", FOR_TARGETING, "the guest's CPUs (default 1)", .maximum = 64, .initial = 1)
VM_OPTION(NUMBER, cpi, "--vm-cpi", "1|2|4", FOR_TARGETING,
          "emulated cycles per instruction (default 2)", .maximum = 4, .check = check_cpi)
VM_OPTION(NUMBER, timeout, "--vm-timeout", "SECONDS", FOR_TARGETING,
          "how long the guest may stay unresponsive (default 60)", .maximum = 1000000, .initial = VM_DEFAULT_TIMEOUT)
VM_OPTION(LIST, files, "--vm-file", "PATH", FOR_TARGETING,
          "copy a file into the guest (repeatable)", .check = check_not_empty)
VM_OPTION(LIST, modules, "--vm-module", "PATH", FOR_TARGETING,
          "load a module first: a name, a .ko or a source folder (repeatable)", .check = check_not_empty)
OPTION(FLAG, debuginfo, "--debuginfo", NULL, FOR_VM, "fetch the guest's debug files too")

OPTION(TALLY, verbosity, "-v", NULL, FOR_ALL | FOR_RUNNER, "say more (repeatable)")
OPTION(FLAG, help, "--help", NULL, FOR_ALL | FOR_RUNNER, "print this help", .short_name = "-h")
OPTION(FLAG, version, "--version", NULL, FOR_ALL | FOR_RUNNER, "print the version", .short_name = "-V")

/* Only pmtap gives these to pmtap-run. */
OPTION(NUMBER, frames_fd, "--frames-fd", "FD", FOR_RUNNER, NULL, .maximum = INT_MAX)
OPTION(NUMBER, queries_fd, "--queries-fd", "FD", FOR_RUNNER, NULL, .maximum = INT_MAX)
OPTION(TEXT, sites, "--sites", "FILE", FOR_RUNNER, NULL)
OPTION(FLAG, relay_command, "--relay-command", NULL, FOR_RUNNER, NULL)
OPTION(FLAG, hides_notes, "--hide-notes", NULL, FOR_RUNNER, NULL)
OPTION(NUMBER, ignored_pid, "--ignore-pid", "PID", FOR_RUNNER, NULL, .maximum = INT_MAX)
/* clang-format on */
