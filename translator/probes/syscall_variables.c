// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the variables that a call's row asks for. Their code is in the macros of tapsets/syscall.stpm. */
#include "probes/syscall_variables.h"

#include "abi/syscalls.h"
#include "base/file.h"
#include "probes/variables.h"

#include <string.h>

enum reading_time {
    AT_ENTRY, /* a number, which is read again at the return if it was 0: its page may have been absent */
    AT_PROBE, /* the call fills it in, so it means most at the return */
    AT_RETURN_ONLY,
};

/* Variables that are more than one argument under another name. */
static const struct derived {
    const char *call, *name, *macro;
    enum reading_time time;
} derived[] = {
    /* Each of these shares a probe point with a call that has the argument. */
    {"accept", "flags", "@__syscall_absent_number", AT_PROBE},
    {"accept", "flags_str", "@__syscall_absent_text", AT_PROBE},
    {"dup2", "flags", "@__syscall_absent_number", AT_PROBE},
    {"dup2", "flags_str", "@__syscall_absent_text", AT_PROBE},
    {"epoll_create", "flags", "@__syscall_absent_number", AT_PROBE},
    {"epoll_create1", "size", "@__syscall_absent_number", AT_PROBE},
    {"signalfd", "flags", "@__syscall_absent_number", AT_PROBE},

    {"clone", "stack_size", "@__syscall_absent_number", AT_PROBE},
    {"getrandom", "buf", "@__syscall_getrandom_buf", AT_PROBE},
    {"getsockopt", "optname_str", "@__syscall_socket_option", AT_PROBE},
    {"mmap", "pgoffset", "@__syscall_mmap_pgoffset", AT_PROBE},
    {"mq_open", "name_uaddr", "@__syscall_mq_open_name", AT_PROBE},
    {"nfsservctl", "cmd_str", "@__syscall_nfsservctl_cmd", AT_PROBE},
    {"ppoll", "sigmask", "@__syscall_ppoll_sigmask", AT_PROBE},
    {"ppoll", "tsp", "@__syscall_ppoll_tsp", AT_PROBE},
    {"pselect6", "timeout", "@__syscall_pselect6_timeout", AT_PROBE},
    {"ptrace", "arch_prctl_addr", "@__syscall_ptrace_arch_prctl", AT_RETURN_ONLY},
    {"ptrace", "geteventmsg_data", "@__syscall_ptrace_geteventmsg", AT_RETURN_ONLY},
    {"rt_sigtimedwait", "uinfo_str", "@__syscall_rt_sigtimedwait_uinfo", AT_PROBE},
    {"sched_getattr", "sched_attr_str", "@__syscall_sched_getattr_attr", AT_PROBE},
    {"seccomp", "uargs", "@__syscall_seccomp_uargs", AT_PROBE},
    {"semctl", "cmdstr", "@__syscall_semctl_cmd", AT_PROBE},
    {"setsockopt", "optname_str", "@__syscall_socket_option", AT_PROBE},
    {"socket", "protocol_str", "@__syscall_socket_protocol", AT_PROBE},
    {"socketpair", "protocol_str", "@__syscall_socket_protocol", AT_PROBE},
    {"sysinfo", "info_str", "@__syscall_sysinfo_info", AT_PROBE},
    {"times", "buf_str", "@__syscall_times_buf", AT_PROBE},
    {"utime", "actime", "@__syscall_utime_actime", AT_ENTRY},
    {"utime", "modtime", "@__syscall_utime_modtime", AT_ENTRY},
    {"wait4", "status_str", "@__syscall_wait4_status", AT_RETURN_ONLY},
    {"waitpid", "status_str", "@__syscall_wait4_status", AT_RETURN_ONLY},
};

#define ADDRESS_ENDING "_uaddr"

/* One word of a row, while its site is made. */
struct argument {
    struct arena *arena;
    struct site *site;
    unsigned index;
    const char *kind;
    struct node *number; /* its value */
};

/* A use of a macro, with a node for each of its arguments. */
#define MACRO(arena, name, ...) named(NODE_NEW(arena, NODE_CALL, (struct span){0}, __VA_ARGS__), name)

static struct node *named(struct node *node, const char *name)
{
    node->text = name;
    return node;
}

static struct node *leaf(struct arena *arena, enum node_kind kind, const char *text)
{
    return node_leaf(arena, kind, (struct span){0}, text);
}

static struct node *constant(struct arena *arena, int64_t number)
{
    return node_number(arena, (struct span){0}, number);
}

static void add_local(struct arena *arena, struct site *site, const char *name, const struct node *value)
{
    VEC_PUSH_IN(arena, &site->locals, (struct site_local){name, value, .is_argument = site->frame != NULL});
}

static struct node *argument_number(struct arena *arena, unsigned index, const char *kind,
                                    bool follows_open_flags)
{
    static const char *const macros[] = {[PT_WHOLE] = "@__syscall_long",
                                         [PT_SIGNED_HALF] = "@__syscall_int",
                                         [PT_UNSIGNED_HALF] = "@__syscall_uint"};
    struct node *number = MACRO(arena, macros[pt_kind_width(kind)], constant(arena, index));
    if (!follows_open_flags || strcmp(kind, "mode") != 0)
        return number;
    return MACRO(arena, "@__syscall_creation_mode", constant(arena, index - 1),
                 constant(arena, PT_OPEN_CREATES), number);
}

/* See pt_syscall_draft for when memory is read. */
static void add_text(const struct argument *argument, const char *name)
{
    struct arena *arena = argument->arena;
    add_local(arena, argument->site, name,
              argument->site->place == PLACE_RETURN && pt_kind_is_among(argument->kind, PT_MEMORY_KINDS)
                  ? MACRO(arena, "@__syscall_text_at_return", constant(arena, argument->index))
                  : MACRO(arena, "@__syscall_text", leaf(arena, NODE_STRING, argument->kind),
                          argument->number, constant(arena, argument->index + 1)));
}

/* A variable that a function of the library reads from the argument's memory. */
/* For the local that was added last. */
static void set_store(const struct argument *argument, const char *call)
{
    struct site *site = argument->site;
    if (site->place == PLACE_ENTRY && strncmp(site->point, "nd_", strlen("nd_")) == 0)
        site->locals.items[site->locals.count - 1].store = call;
}

static void add_reading(const struct argument *argument, const char *name, const char *function)
{
    struct arena *arena = argument->arena;
    struct node *reader = leaf(arena, NODE_NAME, function);
    add_local(arena, argument->site, name,
              argument->site->place == PLACE_RETURN
                  ? MACRO(arena, "@__syscall_read_at_return", reader, argument->number,
                          constant(arena, argument->index))
                  : MACRO(arena, "@__syscall_read", reader, argument->number));
}

static const char *stem_of(struct arena *arena, const char *name)
{
    return has_suffix(name, ADDRESS_ENDING)
               ? arena_strndup(arena, name, strlen(name) - strlen(ADDRESS_ENDING))
               : name;
}

static void add_socket_address(const struct argument *argument)
{
    static const char *const parts[] = {"af", "ip", "ip_port", "ipv6_flowinfo", "ipv6_scope_id"};
    struct arena *arena = argument->arena;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_reading(argument, arena_printf(arena, "uaddr_%s", parts[i]),
                    arena_printf(arena, "__sockaddr_%s", parts[i]));
}

/*
 * A string NAME is quoted, and brings NAME_unquoted and NAME_uaddr. Otherwise NAME_uaddr is an address, and
 * NAME_str or NAME_name is text. A bare name is a number, unless its kind points at something to show. The
 * first name of a kind that has more to show than a number brings its NAME_str.
 */
static void add_name(const struct argument *argument, const char *name, bool is_first)
{
    struct arena *arena = argument->arena;
    struct site *site = argument->site;
    const struct node *number = argument->number;
    const char *stem = stem_of(arena, name);
    bool is_string = strcmp(argument->kind, "string") == 0;
    bool is_plain = pt_kind_is_among(argument->kind, "int uint long ulong hex pointer ");
    bool is_text = pt_kind_is_among(argument->kind, PT_MEMORY_KINDS)
                       ? stem == name
                       : !is_plain && (has_suffix(name, "_str") || has_suffix(name, "_name"));
    if (is_text)
        add_text(argument, name);
    else
        add_local(arena, site, name, number);
    if (!is_text)
        set_store(argument, arena_printf(arena, "__set_syscall_value(%u, %s)", argument->index, name));
    if (is_string) {
        add_reading(argument, arena_printf(arena, "%s_unquoted", name), "__unquoted");
        set_store(argument,
                  arena_printf(arena, "set_user_string_arg(%u, %s_unquoted)", argument->index + 1, name));
        int length = (int)(strlen(name) - (has_suffix(name, "_str") ? strlen("_str") : 0));
        if (is_first)
            add_local(arena, site, arena_printf(arena, "%.*s" ADDRESS_ENDING, length, name), number);
    } else if (is_first && !is_plain && !is_text) {
        add_text(argument, arena_printf(arena, "%s_str", stem));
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

static void add_argument(struct arena *arena, struct site *site, struct site_frame *frame, char *word,
                         bool follows_open_flags)
{
    struct argument argument = {arena, site, (unsigned)frame->variables.count, .kind = strsep(&word, ":")};
    argument.number = argument_number(arena, argument.index, argument.kind, follows_open_flags);
    const char *kernel_name = NULL;
    for (const char *name; (name = strsep(&word, ","));) {
        if (name[0] != '$')
            add_name(&argument, name, !kernel_name);
        if (name[0] == '$' || !kernel_name)
            kernel_name = name[0] == '$' ? name + 1 : stem_of(arena, name);
    }
    if (strcmp(argument.kind, "sockaddr") == 0)
        add_socket_address(&argument);
    VEC_PUSH_IN(arena, &frame->variables, kernel_variable(arena, kernel_name, argument.kind, argument.index));
}

static void add_common(struct arena *arena, struct site *site)
{
    const bool is_return = site->place == PLACE_RETURN;
    struct node *number = MACRO(arena, "@__syscall_long", constant(arena, PT_SYSCALL_NUMBER));
    add_local(arena, site, "name", MACRO(arena, "@__syscall_call_name", number));
    add_local(arena, site, "syscall_nr", number);
    add_local(arena, site, "argstr",
              leaf(arena, NODE_CALL, is_return ? "@__syscall_argstr_at_return" : "@__syscall_argstr"));
    if (is_return) {
        add_local(arena, site, "retval", leaf(arena, NODE_CALL, "@__syscall_retval"));
        add_local(arena, site, "retstr", leaf(arena, NODE_CALL, "@__syscall_retstr"));
    }
}

static void add_arguments(struct arena *arena, struct site *site, const char *words)
{
    struct site_frame *frame = ARENA_NEW(arena, struct site_frame);
    frame->has_locals = true;
    if (site->place == PLACE_RETURN)
        frame->result = kernel_variable(arena, "return", "long", PT_SYSCALL_RESULT);
    site->frame = frame;
    char *rest = arena_strdup(arena, words);
    const char *last_kind = "";
    for (char *word; (word = strsep(&rest, " ")) && strchr(word, ':'); last_kind = word)
        add_argument(arena, site, frame, word, strcmp(last_kind, "open_flags") == 0);
}

static void add_derived(struct arena *arena, struct site *site, const char *call)
{
    for (const struct derived *each = derived; each < derived + COUNT_OF(derived); each++) {
        if (strcmp(each->call, call) != 0 || (each->time == AT_RETURN_ONLY && site->place != PLACE_RETURN))
            continue;
        struct node *value = leaf(arena, NODE_CALL, each->macro);
        if (each->time == AT_ENTRY && site->place == PLACE_RETURN)
            value = MACRO(arena, "@__syscall_reread_at_return", value);
        add_local(arena, site, each->name, value);
    }
}

void syscall_add_variables(struct arena *arena, struct site *site, const char *call, const char *words)
{
    add_common(arena, site);
    add_arguments(arena, site, words);
    add_derived(arena, site, call);
}

void syscall_use_plain_variables(struct arena *arena, struct site *site)
{
    struct site_frame *frame = ARENA_NEW(arena, struct site_frame);
    *frame = (struct site_frame){.result = site->frame->result, .has_locals = true};
    /* The upper half only marks a 32-bit program's call. */
    VEC_PUSH_IN(arena, &frame->variables, kernel_variable(arena, "syscall", "int", PT_SYSCALL_NUMBER));
    for (unsigned i = 0; i < PT_SYSCALL_ARGUMENTS; i++)
        VEC_PUSH_IN(arena, &frame->variables,
                    kernel_variable(arena, arena_printf(arena, "arg%u", i + 1), "long", i));
    site->frame = frame;
    site->locals.count = 0;
}
