// SPDX-License-Identifier: GPL-2.0-only
/* netfilter.hook: a hook for each site, in every network namespace. */
#include "providers/provider.h"

#include "kernel/hit.h"
#include "kernel/memory.h"

#include <linux/netfilter.h>
#include <net/net_namespace.h>

#ifdef CONFIG_NETFILTER

static struct nf_hook_ops *packet_hooks;
static unsigned int packet_hook_count;
static bool follows_namespaces;

static unsigned int on_packet(void *live, struct sk_buff *packet, const struct nf_hook_state *state)
{
    s64 arguments[PT_NETFILTER_ARGUMENTS] = {
        [PT_NETFILTER_HOOK] = state->hook,   [PT_NETFILTER_PACKET] = (long)packet,
        [PT_NETFILTER_IN] = (long)state->in, [PT_NETFILTER_OUT] = (long)state->out,
        [PT_NETFILTER_VERDICT] = NF_ACCEPT,
    };

    pt_fire_uncalibrated(live, NULL, arguments);
    return arguments[PT_NETFILTER_VERDICT];
}

static int hook_namespace(struct net *net)
{
    return nf_register_net_hooks(net, packet_hooks, packet_hook_count);
}

static void unhook_namespace(struct net *net)
{
    nf_unregister_net_hooks(net, packet_hooks, packet_hook_count);
}

static struct pernet_operations namespace_operations = {.init = hook_namespace, .exit = unhook_namespace};

static int attach_netfilter(void)
{
    unsigned int count = 0;
    int error;

    EACH_SITE_OF(live, PT_FAMILY_NETFILTER)
        count++;
    if (!count)
        return 0;
    packet_hooks = pt_reserve(count, sizeof(*packet_hooks));
    if (!packet_hooks)
        return -ENOMEM;
    packet_hook_count = 0;
    EACH_SITE_OF(live, PT_FAMILY_NETFILTER) {
        const struct pt_netfilter_site *site = &live->site->netfilter;

        packet_hooks[packet_hook_count++] = (struct nf_hook_ops){.hook = on_packet,
                                                                 .priv = live,
                                                                 .pf = site->protocols,
                                                                 .hooknum = site->hook,
                                                                 .priority = site->priority};
    }
    error = PT_FALLIBLE(register_pernet_subsys(&namespace_operations));
    follows_namespaces = !error;
    return error;
}

static void detach_netfilter(void)
{
    if (!follows_namespaces)
        return;
    unregister_pernet_subsys(&namespace_operations);
    synchronize_rcu();
    follows_namespaces = false;
}

const struct pt_provider pt_netfilter_provider = {.attach = attach_netfilter, .detach = detach_netfilter};

#else

/* The translator makes no such site. */
const struct pt_provider pt_netfilter_provider = {};

#endif
