// SPDX-License-Identifier: GPL-2.0-only
/* syscall.NAME and its like: a site for each row of abi/syscall_table.h, with the row's variables. */
#include "abi/syscalls.h"
#include "base/file.h"
#include "probes/family.h"
#include "probes/variables.h"

#include <fnmatch.h>
#include <string.h>

#define NONE PT_SYSCALL_NONE
#define CALL(name, x86_64, arm64, words) {#name, x86_64, arm64, words},

static const struct row {
    const char *name;
    int x86_64, arm64;
    const char *words;
} rows[] = {
#include "abi/syscall_table.h"
};

#define ARGUMENT(index) "__tracepoint_argument(" #index ")"
#define INT_ARGUMENT(index) ARGUMENT(index) " << 32 >> 32"
#define DESCRIBE(kind, index) "__describe(\"" kind "\", " ARGUMENT(index) ", 0)"

enum reading_time {
    AT_ENTRY, /* a number, which is read again at the return if it was 0: its page may have been absent */
    AT_PROBE, /* the call fills it in, so it means most at the return */
    AT_RETURN_ONLY,
};

/* Variables that are more than one argument under another name. */
static const struct derived {
    const char *call, *name, *code;
    enum reading_time time;
} derived[] = {
    /* Each of these shares a probe point with a call that has the argument. */
    {"accept", "flags", "0", AT_PROBE},
    {"accept", "flags_str", "\"0\"", AT_PROBE},
    {"dup2", "flags", "0", AT_PROBE},
    {"dup2", "flags_str", "\"0\"", AT_PROBE},
    {"epoll_create", "flags", "0", AT_PROBE},
    {"epoll_create1", "size", "0", AT_PROBE},
    {"signalfd", "flags", "0", AT_PROBE},

    {"clone", "stack_size", "0", AT_PROBE},
    {"getrandom", "buf", "__describe(\"buffer\", " ARGUMENT(0) ", " ARGUMENT(1) ")", AT_PROBE},
    {"getsockopt", "optname_str", "__socket_option(" INT_ARGUMENT(1) ", " INT_ARGUMENT(2) ")", AT_PROBE},
    {"mq_open", "name_uaddr", ARGUMENT(0), AT_PROBE},
    {"nfsservctl", "cmd_str", "sprint(" INT_ARGUMENT(0) ")", AT_PROBE},
    {"ppoll", "sigmask", ARGUMENT(3), AT_PROBE},
    {"ppoll", "tsp", ARGUMENT(2), AT_PROBE},
    {"pselect6", "timeout", ARGUMENT(4), AT_PROBE},
    {"ptrace", "arch_prctl_addr", "__ptrace_answer(" ARGUMENT(0) " == 30, " ARGUMENT(2) ")", AT_RETURN_ONLY},
    {"ptrace", "geteventmsg_data", "__ptrace_answer(" ARGUMENT(0) " == 0x4201, " ARGUMENT(3) ")",
     AT_RETURN_ONLY},
    {"rt_sigtimedwait", "uinfo_str", DESCRIBE("siginfo", 1), AT_PROBE},
    {"sched_getattr", "sched_attr_str", DESCRIBE("sched_attr", 1), AT_PROBE},
    {"seccomp", "uargs", DESCRIBE("string", 2), AT_PROBE},
    {"semctl", "cmdstr", "__describe(\"semctl\", " INT_ARGUMENT(2) ", 0)", AT_PROBE},
    {"setsockopt", "optname_str", "__socket_option(" INT_ARGUMENT(1) ", " INT_ARGUMENT(2) ")", AT_PROBE},
    {"socket", "protocol_str", "__socket_protocol(" INT_ARGUMENT(0) ", " INT_ARGUMENT(2) ")", AT_PROBE},
    {"socketpair", "protocol_str", "__socket_protocol(" INT_ARGUMENT(0) ", " INT_ARGUMENT(2) ")", AT_PROBE},
    {"sysinfo", "info_str", DESCRIBE("sysinfo", 0), AT_PROBE},
    {"times", "buf_str", DESCRIBE("tms", 0), AT_PROBE},
    {"utime", "actime", "user_long(" ARGUMENT(1) ")", AT_ENTRY},
    {"utime", "modtime", "user_long(" ARGUMENT(1) " + 8)", AT_ENTRY},
    {"wait4", "status_str", "__wait_status(__return_value(), " ARGUMENT(1) ")", AT_RETURN_ONLY},
};

#define ADDRESS_ENDING "_uaddr"

/* One word of a row, while its site is made. */
struct argument {
    struct arena *arena;
    struct site *site;
    unsigned index;
    const char *kind;
    bool is_creation_mode;
};

static void offer(struct arena *arena, struct site *site, const char *name, const char *code)
{
    VEC_PUSH_IN(arena, &site->locals, (struct site_local){name, code, .is_argument = site->frame != NULL});
}

static const char *number_code(const struct argument *argument)
{
    static const char *const narrowings[] = {
        [PT_WHOLE] = "", [PT_SIGNED_HALF] = " << 32 >> 32", [PT_UNSIGNED_HALF] = " & 0xffffffff"};
    const char *code = arena_printf(argument->arena, "__tracepoint_argument(%u)%s", argument->index,
                                    narrowings[pt_kind_width(argument->kind)]);
    /* Without O_CREAT or O_TMPFILE no mode is passed, and the register holds what it last did. */
    return argument->is_creation_mode
               ? arena_printf(argument->arena, "(__tracepoint_argument(%u) & %#o ? %s : 0)",
                              argument->index - 1, PT_OPEN_CREATES, code)
               : code;
}

/* See pt_syscall_draft for when memory is read. */
static void offer_text(const struct argument *argument, const char *name)
{
    struct arena *arena = argument->arena;
    offer(arena, argument->site, name,
          argument->site->place == PLACE_RETURN && pt_kind_is_among(argument->kind, PT_MEMORY_KINDS)
              ? arena_printf(arena, "__syscall_finish_draft(@entry(__syscall_draft(%u)))", argument->index)
              : arena_printf(arena, "__describe(\"%s\", %s, __tracepoint_argument(%u))", argument->kind,
                             number_code(argument), argument->index + 1));
}

/* A variable that a function of the library reads from the argument's memory, at the same time as the text.
 */
static void offer_reading(const struct argument *argument, const char *name, const char *function)
{
    struct arena *arena = argument->arena;
    const char *code = arena_printf(arena, "%s(%s)", function, number_code(argument));
    const char *kept = arena_printf(arena, "__syscall_kept_address(%u)", argument->index);
    if (argument->site->place == PLACE_RETURN)
        code = arena_printf(arena, "@entry(__is_marked(__syscall_draft(%u))) && %s ? %s(%s) : @entry(%s)",
                            argument->index, kept, function, kept, code);
    offer(arena, argument->site, name, code);
}

static const char *stem_of(struct arena *arena, const char *name)
{
    return has_suffix(name, ADDRESS_ENDING)
               ? arena_strndup(arena, name, strlen(name) - strlen(ADDRESS_ENDING))
               : name;
}

static void offer_socket_address(const struct argument *argument)
{
    static const char *const parts[] = {"af", "ip", "ip_port", "ipv6_flowinfo", "ipv6_scope_id"};
    struct arena *arena = argument->arena;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        offer_reading(argument, arena_printf(arena, "uaddr_%s", parts[i]),
                      arena_printf(arena, "__sockaddr_%s", parts[i]));
}

/*
 * A string NAME is quoted, and brings NAME_unquoted and NAME_uaddr. Otherwise NAME_uaddr is an address, and
 * NAME_str or NAME_name is text. A bare name is a number, unless its kind points at something to show. The
 * first name of a kind that has more to show than a number brings its NAME_str.
 */
static void offer_name(const struct argument *argument, const char *name, bool is_first)
{
    struct arena *arena = argument->arena;
    struct site *site = argument->site;
    const char *number = number_code(argument), *stem = stem_of(arena, name);
    bool is_string = strcmp(argument->kind, "string") == 0;
    bool is_plain = pt_kind_is_among(argument->kind, "int uint long ulong hex pointer ");
    bool is_text = pt_kind_is_among(argument->kind, PT_MEMORY_KINDS)
                       ? stem == name
                       : !is_plain && (has_suffix(name, "_str") || has_suffix(name, "_name"));
    if (is_text)
        offer_text(argument, name);
    else
        offer(arena, site, name, number);
    if (is_string) {
        offer_reading(argument, arena_printf(arena, "%s_unquoted", name), "__unquoted");
        int length = (int)(strlen(name) - (has_suffix(name, "_str") ? strlen("_str") : 0));
        if (is_first)
            offer(arena, site, arena_printf(arena, "%.*s" ADDRESS_ENDING, length, name), number);
    } else if (is_first && !is_plain && !is_text) {
        offer_text(argument, arena_printf(arena, "%s_str", stem));
    }
}

static const struct ctype *type_of(struct arena *arena, const char *kind)
{
    static const struct ctype character = {CTYPE_INTEGER, "char", 1, .is_signed = true};
    static const struct ctype halves[] = {
        [PT_SIGNED_HALF] = {CTYPE_INTEGER, "int", 4, .is_signed = true},
        [PT_UNSIGNED_HALF] = {CTYPE_INTEGER, "unsigned int", 4},
    };
    if (pt_kind_width(kind) != PT_WHOLE)
        return &halves[pt_kind_width(kind)];
    if (pt_kind_is_among(kind, "string buffer "))
        return ctype_pointer_to(arena, &character);
    return pt_kind_is_among(kind, "long ulong hex ") ? &ctype_long : ctype_pointer_to(arena, &ctype_void);
}

static struct cvariable kernel_variable(struct arena *arena, const char *name, const char *kind,
                                        unsigned index)
{
    const struct formula *formula = formula_new(arena, (struct formula){FORMULA_ARGUMENT, .number = index});
    return (struct cvariable){name, type_of(arena, kind), location_whole(arena, PIECE_VALUE, formula),
                              .is_parameter = index < PT_SYSCALL_ARGUMENTS};
}

static void offer_argument(struct arena *arena, struct site *site, struct site_frame *frame, char *word,
                           bool follows_open_flags)
{
    struct argument argument = {arena, site, (unsigned)frame->variables.count, .kind = strsep(&word, ":")};
    argument.is_creation_mode = follows_open_flags && strcmp(argument.kind, "mode") == 0;
    const char *kernel_name = NULL;
    for (const char *name; (name = strsep(&word, ","));) {
        if (name[0] != '$')
            offer_name(&argument, name, !kernel_name);
        if (name[0] == '$' || !kernel_name)
            kernel_name = name[0] == '$' ? name + 1 : stem_of(arena, name);
    }
    if (strcmp(argument.kind, "sockaddr") == 0)
        offer_socket_address(&argument);
    VEC_PUSH_IN(arena, &frame->variables, kernel_variable(arena, kernel_name, argument.kind, argument.index));
}

/* The code of the variables that all calls have names no call, so that one handler can serve them all. */
static void offer_variables(struct arena *arena, struct site *site, const char *words)
{
    struct site_frame *frame = ARENA_NEW(arena, struct site_frame);
    frame->has_locals = true;
    const char *number = arena_printf(arena, "__tracepoint_argument(%d)", PT_SYSCALL_NUMBER);
    offer(arena, site, "name", arena_printf(arena, "__syscall_name(%s)", number));
    offer(arena, site, "syscall_nr", number);
    offer(arena, site, "argstr",
          site->place == PLACE_RETURN ? "__syscall_finish_draft(@entry(__syscall_draft(-1)))"
                                      : "__syscall_arguments()");
    if (site->place == PLACE_RETURN) {
        offer(arena, site, "retval", "__return_value()");
        offer(arena, site, "retstr", "return_str(__syscall_result_format(), __return_value())");
        frame->result = kernel_variable(arena, "return", "long", PT_SYSCALL_RESULT);
    }
    site->frame = frame;
    char *rest = arena_strdup(arena, words);
    const char *last_kind = "";
    for (char *word; (word = strsep(&rest, " ")) && strchr(word, ':'); last_kind = word)
        offer_argument(arena, site, frame, word, strcmp(last_kind, "open_flags") == 0);
}

static void offer_derived(struct arena *arena, struct site *site, const char *call)
{
    for (const struct derived *each = derived; each < derived + COUNT_OF(derived); each++) {
        if (strcmp(each->call, call) != 0 || (each->time == AT_RETURN_ONLY && site->place != PLACE_RETURN))
            continue;
        const char *code = each->code;
        if (each->time == AT_ENTRY && site->place == PLACE_RETURN)
            code = arena_printf(arena, "@entry(%s) ? @entry(%s) : %s", code, code, code);
        offer(arena, site, each->name, code);
    }
}

static int number_of(const struct probe_request *request, const struct row *row)
{
    return strcmp(request->resolver->target->arch, "arm64") == 0 ? row->arm64 : row->x86_64;
}

static struct site *add_site(const struct probe_request *request, const struct row *row)
{
    struct arena *arena = request->resolver->arena;
    struct site *site = request_add_site(request, (enum place)request->detail, PT_FAMILY_SYSCALL);
    site->identity = arena_printf(arena, "syscall %s", row->name);
    site->function = row->name;
    site->syscall = (uint32_t)(row - rows);
    offer_variables(arena, site, row->words);
    offer_derived(arena, site, row->name);
    return site;
}

static bool is_also_named(const struct row *row, const char *name)
{
    const char *other = strchr(row->words, '~');
    return other && strcspn(other + 1, " ") == strlen(name) && strncmp(other + 1, name, strlen(name)) == 0;
}

/* Scripts name such a call beside the one that replaced it. Its site never fires. */
static void add_absent(const struct probe_request *request, const struct row *row)
{
    struct probe_resolver *resolver = request->resolver;
    if (resolver->listing)
        return;
    add_site(request, row);
    if (!request->point->optional)
        diag_warning(resolver->diags, request->point->span, W_NO_SYSCALL,
                     "64-bit programs on %s have no system call %s, so this probe never fires",
                     resolver->target->arch, row->name);
}

static void explain_miss(const struct probe_request *request, const struct point_component *name)
{
    if (strncmp(name->name, "compat_", strlen("compat_")) == 0) {
        resolver_miss(request->resolver, name->span, D_UNSUPPORTED,
                      "the calls of 32-bit programs are not decoded: syscall.compat sees all of them");
        return;
    }
    struct speller speller = speller_start(name->name);
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (number_of(request, row) != NONE)
            speller_consider(&speller, row->name);
    resolver_miss(request->resolver, name->span, D_UNKNOWN_POINT, "%s has no system call '%s'",
                  request->resolver->target->arch, name->name);
    resolver_suggest(request->resolver, speller.best);
}

static void resolve_named(const struct probe_request *request)
{
    const struct point_component *family = &request->point->components.items[0], *name = family + 1;
    const struct row *absent = NULL;
    size_t before = request->sites->count;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (fnmatch(name->name, row->name, 0) != 0 && !is_also_named(row, name->name))
            continue;
        if (number_of(request, row) == NONE)
            absent = row;
        else if (is_glob(name->name))
            add_site(request, row)->point =
                arena_printf(request->resolver->arena, "%s.%s%s", family->name, row->name,
                             request->detail == PLACE_RETURN ? ".return" : "");
        else
            add_site(request, row);
    }
    if (request->sites->count == before && absent && !is_glob(name->name) && !request->point->sufficient)
        add_absent(request, absent);
    if (request->sites->count == before)
        explain_miss(request, name);
}

static void resolve_any(const struct probe_request *request)
{
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (number_of(request, row) != NONE)
            add_site(request, row);
}

const struct probe_form syscall_forms[] = {
    {"syscall.*", resolve_named, PLACE_ENTRY},
    {"syscall.*.return", resolve_named, PLACE_RETURN},
    /* Every task has room for its open call, so maxactive asks for nothing. */
    {"syscall.*.return.maxactive(N)", resolve_named, PLACE_RETURN},
    {"nd_syscall.*.return.maxactive(N)", resolve_named, PLACE_RETURN},
    {"nd_syscall.*", resolve_named, PLACE_ENTRY},
    {"nd_syscall.*.return", resolve_named, PLACE_RETURN},
    {"tp_syscall.*", resolve_named, PLACE_ENTRY},
    {"tp_syscall.*.return", resolve_named, PLACE_RETURN},
    {"syscall_any", resolve_any, PLACE_ENTRY},
    {"syscall_any.return", resolve_any, PLACE_RETURN},
    {0},
};
