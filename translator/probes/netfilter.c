// SPDX-License-Identifier: GPL-2.0-only
/* netfilter.pf("FAMILY").hook("PLACE"), with the names of the kernel's headers. */
#include "base/number.h"
#include "debuginfo/debuginfo.h"
#include "probes/family.h"
#include "probes/variables.h"

#include <limits.h>
#include <string.h>

#define INET_HOOKS "PRE_ROUTING", "LOCAL_IN", "FORWARD", "LOCAL_OUT", "POST_ROUTING"

static const struct protocol_family {
    const char *name;
    uint32_t number;
    const char *option;
    const char *prefixes[2],
        *hooks[6]; /* a hook's name is a prefix and one of these, in the order of their numbers */
} protocol_families[] = {
    {"NFPROTO_IPV4", 2, "CONFIG_NETFILTER", {"NF_INET_", "NF_IP_"}, {INET_HOOKS}},
    {"NFPROTO_IPV6", 10, "CONFIG_NETFILTER", {"NF_INET_", "NF_IP6_"}, {INET_HOOKS}},
    {"NFPROTO_ARP", 3, "CONFIG_NETFILTER_FAMILY_ARP", {"NF_ARP_", "NF_ARP_"}, {"IN", "OUT", "FORWARD"}},
    {"NFPROTO_BRIDGE", 7, "CONFIG_NETFILTER_FAMILY_BRIDGE", {"NF_BR_", "NF_BR_"}, {INET_HOOKS}},
};

/* Each follows NF_IP_PRI_ or NF_IP6_PRI_. */
static const struct {
    const char *name;
    int32_t value;
} priorities[] = {
    {"FIRST", INT_MIN},
    {"RAW_BEFORE_DEFRAG", -450},
    {"CONNTRACK_DEFRAG", -400},
    {"RAW", -300},
    {"SELINUX_FIRST", -225},
    {"CONNTRACK", -200},
    {"MANGLE", -150},
    {"NAT_DST", -100},
    {"FILTER", 0},
    {"SECURITY", 50},
    {"NAT_SRC", 100},
    {"SELINUX_LAST", 225},
    {"CONNTRACK_HELPER", 300},
    {"CONNTRACK_CONFIRM", INT_MAX},
    {"LAST", INT_MAX},
};

static bool is_spelt(const char *word, const char *prefix, const char *rest)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 && strcmp(word + strlen(prefix), rest) == 0;
}

static const struct protocol_family *read_family(const struct probe_request *request)
{
    const struct node *word = request_component(request, "pf")->argument;
    for (size_t i = 0; i < COUNT_OF(protocol_families); i++)
        if (strcmp(protocol_families[i].name, word->text) == 0)
            return &protocol_families[i];
    diag_error(request->resolver->diags, word->span, D_POINT_ARGUMENT,
               "the family is NFPROTO_IPV4, NFPROTO_IPV6, NFPROTO_ARP or NFPROTO_BRIDGE");
    return NULL;
}

static bool read_hook(const struct probe_request *request, const struct protocol_family *family,
                      uint32_t *hook)
{
    const struct node *word = request_component(request, "hook")->argument;
    AUTO_STRBUF struct strbuf names = {0};
    for (*hook = 0; family->hooks[*hook]; ++*hook) {
        if (is_spelt(word->text, family->prefixes[0], family->hooks[*hook]) ||
            is_spelt(word->text, family->prefixes[1], family->hooks[*hook]))
            return true;
        strbuf_printf(&names, "%s%s%s", *hook ? ", " : "", family->prefixes[0], family->hooks[*hook]);
    }
    diag_error(request->resolver->diags, word->span, D_POINT_ARGUMENT, "the hooks of %s are %s", family->name,
               strbuf_text(&names));
    return false;
}

static bool read_priority(const struct probe_request *request, int32_t *priority)
{
    const struct point_component *component = request_component(request, "priority");
    const char *word = component ? component->argument->text : "0";
    int64_t number;
    if (number_parse(word, &number) && number == (int32_t)number) {
        *priority = (int32_t)number;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(priorities); i++) {
        *priority = priorities[i].value;
        if (is_spelt(word, "NF_IP_PRI_", priorities[i].name) ||
            is_spelt(word, "NF_IP6_PRI_", priorities[i].name))
            return true;
    }
    diag_error(request->resolver->diags, request->point->span, D_POINT_ARGUMENT,
               "a priority is a number of 32 bits, or a name such as NF_IP_PRI_FIRST");
    return false;
}

static const struct site_frame *hook_frame(struct probe_resolver *resolver)
{
    static const struct ctype number = {CTYPE_INTEGER, "unsigned int", .size = 4};
    static const char *const variables[PT_NETFILTER_ARGUMENTS][2] = {
        [PT_NETFILTER_HOOK] = {"hooknum"},
        [PT_NETFILTER_PACKET] = {"skb", "struct sk_buff *"},
        [PT_NETFILTER_IN] = {"in", "struct net_device *"},
        [PT_NETFILTER_OUT] = {"out", "struct net_device *"},
        [PT_NETFILTER_VERDICT] = {"verdict"},
    };
    struct arena *arena = resolver->arena;
    struct site_frame *frame = ARENA_NEW(arena, struct site_frame);
    frame->has_locals = true;
    for (int i = 0; i < PT_NETFILTER_ARGUMENTS; i++) {
        const struct ctype *type =
            variables[i][1] ? debuginfo_find(resolver->debuginfo, NULL, NAMES_OF_TYPES, variables[i][1]).type
                            : &number;
        const struct formula *formula = formula_new(arena, (struct formula){FORMULA_ARGUMENT, .number = i});
        VEC_PUSH_IN(arena, &frame->variables,
                    (struct cvariable){variables[i][0], type ?: ctype_pointer_to(arena, &ctype_void),
                                       location_whole(arena, PIECE_VALUE, formula), .is_parameter = true});
    }
    return frame;
}

static void resolve_hook(const struct probe_request *request)
{
    struct probe_resolver *resolver = request->resolver;
    const struct protocol_family *family = read_family(request);
    struct pt_netfilter_site hook = {0};
    if (!family || !read_hook(request, family, &hook.hook) || !read_priority(request, &hook.priority))
        return;
    if (!target_config(resolver->target, family->option)) {
        resolver_miss(resolver, request->point->span, D_UNSUPPORTED, "this kernel was built without %s",
                      family->option);
        return;
    }
    hook.protocols = family->number;
    struct site *site = request_add_site(request, PLACE_HOOK, PT_FAMILY_NETFILTER);
    site->netfilter = hook;
    site->identity =
        arena_printf(resolver->arena, "netfilter %u %u %d", hook.protocols, hook.hook, hook.priority);
    site->variant = "netfilter";
    site->frame = hook_frame(resolver);
    if (resolver->listing)
        site->variable_list = site_list_variables(resolver, site);
}

const struct probe_form netfilter_forms[] = {
    {"netfilter.hook(S).pf(S)", resolve_hook, 0},
    {"netfilter.pf(S).hook(S)", resolve_hook, 0},
    {"netfilter.hook(S).pf(S).priority(S)", resolve_hook, 0},
    {"netfilter.pf(S).hook(S).priority(S)", resolve_hook, 0},
    {0},
};
