// SPDX-License-Identifier: GPL-2.0-only
#include "options/options.h"

#include "abi/wire.h"
#include "base/spelling.h"
#include "options/stap_options.h"
#include "options/values.h"
#include "guests/guests.h"

#include <limits.h>
#include <string.h>

enum option_kind {
    OPTION_FLAG,
    OPTION_TALLY,
    OPTION_NUMBER,
    OPTION_TEXT,
    OPTION_OPTIONAL_TEXT,
    OPTION_LIST,
    OPTION_IGNORED,
};

struct option_row {
    const char *name;
    const char *value_name;
    unsigned commands;
    const char *help;
    enum option_kind kind;
    size_t field;
    unsigned maximum; /* of a number; the least is 1 */
    value_check *check;
};

#define STORE(kind_, member) .kind = (kind_), .field = offsetof(struct options, member)
#define FLAG(member) STORE(OPTION_FLAG, member)
#define NUMBER(member, limit) STORE(OPTION_NUMBER, member), .maximum = (limit)
#define TEXT(member) STORE(OPTION_TEXT, member)
#define LIST(member) STORE(OPTION_LIST, member)

enum {
    MEASURING = COMMAND_SCRIPT | COMMAND_STAT,
    UNSCRIPTED = COMMAND_STAT | COMMAND_SAMPLE | COMMAND_STALL,
    TRACING = COMMAND_SCRIPT | UNSCRIPTED,
    PRINTING = TRACING | COMMAND_REPORT | COMMAND_DIFF,
    EVERY = PRINTING | COMMAND_EVENTS | COMMAND_VM | COMMAND_DOCTOR,
    TARGETING = TRACING | COMMAND_EVENTS | COMMAND_VM,
};

static const struct option_row rows[] = {
    {"-e", "SCRIPT", COMMAND_SCRIPT, "run this script", TEXT(script)},
    {"--example", "NAME", COMMAND_SCRIPT, "run a script that comes with pmtap, or list them",
     STORE(OPTION_OPTIONAL_TEXT, example)},
    {"-l", "POINT", COMMAND_SCRIPT, "list the probe points that match", TEXT(list)},
    {"-L", "POINT", COMMAND_SCRIPT, "list them with their variables", TEXT(list_vars)},
    {"-I", "DIR", COMMAND_SCRIPT, "look for library scripts here too", LIST(include_dirs)},
    {"-D", "NAME=VALUE", TRACING, "set a limit, such as MAXACTION", LIST(defines), .check = check_define},
    {"-G", "NAME=VALUE", COMMAND_SCRIPT, "set a global variable", LIST(globals), .check = check_assignment},
    {"-p", "1..5", TRACING, "stop after: 1 parse, 2 check, 3 emit C, 4 build, 5 run", NUMBER(last_pass, 5)},
    {"-u", NULL, COMMAND_SCRIPT, "do not optimise the script", FLAG(unoptimized)},
    {"-w", NULL, TRACING, "print no warnings", FLAG(no_warnings)},
    {"-g", NULL, COMMAND_SCRIPT, "guru mode (not supported)", FLAG(guru)},
    {"--max-probes", "N", TRACING, "refuse more probe sites (default 5000)", NUMBER(max_probes, INT_MAX)},
    {"--no-dwarf", NULL, TRACING, "use only the symbol table and BTF", FLAG(no_dwarf)},
    {"--skip-badvars", NULL, COMMAND_SCRIPT, "read a $variable that is missing or faults as 0",
     FLAG(skip_bad_variables)},
    {"--suppress-handler-errors", NULL, COMMAND_SCRIPT,
     "let an error end its handler, silently, and not the run", FLAG(suppress_errors)},
    /* SystemTap needs these to name addresses. Here every loaded module has names, and no program has. */
    {"-d", "MODULE", COMMAND_SCRIPT, .kind = OPTION_IGNORED},
    {"--all-modules", NULL, COMMAND_SCRIPT, .kind = OPTION_IGNORED},
    {"--ldd", NULL, COMMAND_SCRIPT, .kind = OPTION_IGNORED},

    {"-c", "CMD", TRACING | COMMAND_VM, "run this shell command, and stop when it ends", TEXT(command)},
    {"--as-caller", NULL, TRACING, "under sudo, run the command as the user who called it", FLAG(as_caller)},
    {"-x", "PID", TRACING, "make this process the target", NUMBER(pid, INT_MAX)},
    {"-a", NULL, UNSCRIPTED, "measure the whole machine", FLAG(all_tasks)},
    {"-T", "SECONDS", TRACING, "stop after this long", TEXT(seconds), .check = check_seconds},
    {"-s", "MB", TRACING, "size of each CPU's output buffer", NUMBER(buffer_mb, PT_MAX_RING_SIZE >> 20)},
    {"--events", "A,B,...", TRACING, "what to count (default cycles,instructions; to sample, cycles)",
     TEXT(events), .check = check_not_empty},
    {"--period", "N", COMMAND_SAMPLE, "take a sample every N events", NUMBER(period, UINT_MAX)},
    {"--hz", "N", COMMAND_SAMPLE, "take N samples a second on each CPU (default 997)",
     NUMBER(hz, PT_MAX_SAMPLE_HZ)},
    {"--stacks", NULL, COMMAND_SAMPLE, "record call stacks, for folded and the flame graph", FLAG(stacks)},
    {"--memory", NULL, COMMAND_SAMPLE, "list loads by latency, data symbol and cache level", FLAG(memory)},
    {"--branches", NULL, COMMAND_SAMPLE, "list hot and mispredicted branches", FLAG(branches)},
    {"--slowest", "N", MEASURING, "also keep the N most costly calls, with their callees",
     NUMBER(slowest, 10000)},
    {"--raw", NULL, MEASURING, "leave the probes' own cost in", FLAG(raw)},
    {"--with-interrupts", NULL, MEASURING | COMMAND_SAMPLE, "leave interrupt work in", FLAG(with_interrupts)},
    {"--with-tracers", NULL, MEASURING | COMMAND_STALL, "leave other tracers' probes in", FLAG(with_tracers)},
    {"--attach", "auto|kprobe", MEASURING | COMMAND_STALL,
     "probe by the lightest hook (default), or only by kprobes", TEXT(attach), .check = check_attach},

    {"-o", "FILE", PRINTING, "write the output to this file", TEXT(output), .check = check_not_empty},
    {"--format", "FORMAT", PRINTING, "table, json, csv, folded, html or trace", TEXT(format),
     .check = check_format},
    {"--tree", NULL, MEASURING | COMMAND_REPORT, "show the table as a call tree", FLAG(tree)},
    {"--log-calls", "N", MEASURING, "keep the first N calls one by one, for a trace",
     NUMBER(log_calls, INT_MAX)},
    {"--save", "FILE", TRACING, "also write the result as JSON", TEXT(save), .check = check_not_empty},
    {"--large", NULL, COMMAND_REPORT | COMMAND_DIFF, "read a result of any size, whatever memory it takes",
     FLAG(large)},
    {"--fail-above", "EVENT=N%", COMMAND_DIFF, "fail when a mean is up by more (repeatable)",
     LIST(fail_above), .check = check_threshold},
    {"--encode", NULL, COMMAND_EVENTS, "print each event's encoding", FLAG(encode)},
    {"--pmu", "NAME", COMMAND_EVENTS, "use this libpfm4 model, not the target's", TEXT(pmu)},

    {"-r", "RELEASE|BUILD_TREE", TARGETING, "target this kernel", TEXT(kernel), .check = check_not_empty},
    {"-m", "NAME", TRACING, "name the module, and write it to NAME.ko", TEXT(module_name),
     .check = check_module_name},
    {"-k", NULL, TRACING, "keep the temporary folder", FLAG(keep)},
    {"--sign-key", "FILE", TRACING, "sign the module with this private key", TEXT(sign_key)},
    {"--sign-cert", "FILE", TRACING, "the certificate of that key", TEXT(sign_cert)},

    {"--vm", "GUEST", EVERY, "target a throw-away QEMU guest (default " VM_DEFAULT_GUEST ")",
     STORE(OPTION_OPTIONAL_TEXT, vm.guest), .check = check_not_empty},
    {"--vm-model", "NAME", TARGETING, "the guest's CPU, by QEMU's name, such as EPYC or neoverse-n1",
     TEXT(vm.model), .check = check_not_empty},
    {"--vm-cpus", "N", TARGETING, "the guest's CPUs (default 1)", NUMBER(vm.cpus, 64)},
    {"--vm-cpi", "1|2|4", TARGETING, "emulated cycles per instruction (default 2)", NUMBER(vm.cpi, 4),
     .check = check_cpi},
    {"--vm-timeout", "SECONDS", TARGETING, "how long the guest may stay unresponsive (default 60)",
     NUMBER(vm.timeout, 1000000)},
    {"--vm-file", "PATH", TARGETING, "copy a file into the guest (repeatable)", LIST(vm.files),
     .check = check_not_empty},
    {"--vm-module", "PATH", TARGETING, "load a module first: a name, a .ko or a source folder (repeatable)",
     LIST(vm.modules), .check = check_not_empty},
    {"--debuginfo", NULL, COMMAND_VM, "fetch the guest's debug files too", FLAG(debuginfo)},

    {"-v", NULL, EVERY, "say more (repeatable)", STORE(OPTION_TALLY, verbosity)},
    {"-h", NULL, EVERY, NULL, FLAG(help)},
    {"--help", NULL, EVERY, "print this help (also -h)", FLAG(help)},
    {"-V", NULL, EVERY, NULL, FLAG(version)},
    {"--version", NULL, EVERY, "print the version (also -V)", FLAG(version)},
};

_Static_assert(COUNT_OF(rows) <= 64, "options.given has a bit for each row");

struct parser {
    char *const *next; /* the words that are left, ended by NULL */
    struct options *options;
};

static struct error *find_row(const char *name, size_t length, const struct option_row **found)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strlen(rows[i].name) == length && strncmp(rows[i].name, name, length) == 0) {
            *found = &rows[i];
            return NULL;
        }
    }
    const char *reason = stap_option_reason(name, length);
    if (reason)
        return error_new("SystemTap has the option '%.*s', and pmtap does not: %s", (int)length, name,
                         reason);
    AUTO_FREE char *word = xstrndup(name, length);
    struct speller speller = speller_start(word);
    for (size_t i = 0; length > strlen("-x") && i < COUNT_OF(rows); i++)
        speller_consider(&speller, rows[i].name);
    struct error *error = error_new("unknown option '%s'", word);
    return speller.best ? error_hint(error, "did you mean '%s'?", speller.best) : error;
}

static bool needs_value(const struct option_row *row)
{
    return row->value_name && row->kind != OPTION_OPTIONAL_TEXT;
}

/* `value` is what was attached to the option's name, or NULL. */
static struct error *store(struct parser *parser, const struct option_row *row, const char *value)
{
    struct options *options = parser->options;
    void *field = (char *)options + row->field;
    if (value && !row->value_name)
        return error_new("%s takes no value", row->name);
    if (!value && needs_value(row)) {
        if (!*parser->next)
            return error_new("%s needs a value: %s %s", row->name, row->name, row->value_name);
        value = *parser->next++;
    }
    const char *wanted = value && row->check ? row->check(value) : NULL;
    if (wanted)
        return error_new("%s needs %s, not '%s'", row->name, wanted, value);

    options->given |= UINT64_C(1) << (row - rows);
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_TALLY:
        ++*(unsigned *)field;
        break;
    case OPTION_NUMBER:
        if (!value || !parse_count(value, row->maximum, field))
            return error_new("%s needs a number from 1 to %u, not '%s'", row->name, row->maximum,
                             value ? value : "");
        break;
    case OPTION_TEXT:
    case OPTION_OPTIONAL_TEXT:
        *(const char **)field = value ? value : "";
        break;
    case OPTION_LIST:
        VEC_PUSH_IN(&options->arena, (string_vec *)field, value);
        break;
    case OPTION_IGNORED:
        break;
    }
    return NULL;
}

/* As an argument of a script, the name would leave it to run in the default guest without a word. */
static struct error *refuse_guest_name(const char *word)
{
    for (const struct guest *guest = guest_next(NULL); word && guest; guest = guest_next(guest))
        if (strcmp(word, guest->name) == 0)
            return error_hint(error_new("--vm takes its guest after an '='"), "write --vm=%s", word);
    return NULL;
}

static struct error *parse_long(struct parser *parser, const char *word)
{
    const struct option_row *row = NULL;
    size_t length = strcspn(word, "=");
    TRY(find_row(word, length, &row));
    if (strcmp(word, "--vm") == 0)
        TRY(refuse_guest_name(*parser->next));
    return store(parser, row, word[length] ? word + length + 1 : NULL);
}

/* One word may hold several, as in -vvp4. */
static struct error *parse_short(struct parser *parser, const char *word)
{
    for (const char *letter = word + 1; *letter; letter++) {
        const struct option_row *row = NULL;
        const char name[] = {'-', *letter};
        TRY(find_row(name, sizeof(name), &row));
        if (needs_value(row))
            return store(parser, row, letter[1] ? letter + 1 : NULL);
        TRY(store(parser, row, NULL));
    }
    return NULL;
}

struct error *options_parse(int argc, char *const argv[], struct options *options)
{
    *options = (struct options){
        .last_pass = 5, .max_probes = 5000, .vm = {.cpus = 1, .timeout = VM_DEFAULT_TIMEOUT}};
    struct parser parser = {argv + (argc > 0), options};
    while (*parser.next) {
        const char *word = *parser.next++;
        if (strcmp(word, "--") == 0)
            break;
        if (word[0] != '-' || !word[1])
            VEC_PUSH_IN(&options->arena, &options->operands, word);
        else
            TRY(word[1] == '-' ? parse_long(&parser, word) : parse_short(&parser, word));
    }
    while (*parser.next)
        VEC_PUSH_IN(&options->arena, &options->trailing, *parser.next++);
    return NULL;
}

static struct error *check_combinations(const struct options *options)
{
    if (!!options->script + !!options->example + !!options->list + !!options->list_vars > 1)
        return error_new("give only one of -e, --example, -l and -L");
    if (options->command && options->pid)
        return error_new("give only one of -c and -x");
    if (options->as_caller && options->vm.guest)
        return error_new("--as-caller cannot go with --vm: a guest has no user but root");
    if (!options->sign_key != !options->sign_cert)
        return error_new("--sign-key and --sign-cert go together");
    return NULL;
}

struct error *options_check(const struct options *options, enum command_id command)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!(options->given >> i & 1))
            continue;
        if (!(rows[i].commands & command))
            return error_new("this command does not take the option '%s'", rows[i].name);
        if (strncmp(rows[i].name, "--vm-", 5) == 0 && !options->vm.guest && command != COMMAND_VM)
            return error_new("%s needs --vm", rows[i].name);
    }
    return check_combinations(options);
}

void options_free(struct options *options)
{
    arena_free(&options->arena);
}

void options_print_help(FILE *stream, enum command_id command)
{
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!row->help || !(row->commands & command))
            continue;
        AUTO_FREE char *form = row->kind == OPTION_OPTIONAL_TEXT
                                   ? xasprintf("%s[=%s]", row->name, row->value_name)
                                   : xasprintf("%s %s", row->name, row->value_name ? row->value_name : "");
        fprintf(stream, "  %-21s  %s\n", form, row->help);
    }
}

void options_list(struct arena *arena, enum command_id command, string_vec *names)
{
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->help && row->commands & command)
            VEC_PUSH_IN(arena, names, row->name);
    }
}

const char *options_value_name(const char *option, bool *is_needed)
{
    const struct option_row *row = NULL;
    error_free(find_row(option, strlen(option), &row));
    if (is_needed)
        *is_needed = row && needs_value(row);
    return row ? row->value_name : NULL;
}

int usage_report(struct error *error)
{
    error_report(error->hint ? error : error_hint(error, "'pmtap --help' lists the commands and options"));
    return EXIT_USAGE;
}
