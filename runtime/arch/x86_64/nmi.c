// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <linux/module.h>

#include <asm/nmi.h>

static void (*nmi_callback)(bool is_entry);

static int before_nmi_handlers(unsigned int type, struct pt_regs *registers)
{
    nmi_callback(true);
    return NMI_DONE;
}

static int after_nmi_handlers(unsigned int type, struct pt_regs *registers)
{
    nmi_callback(false);
    return NMI_DONE;
}

/* The last comes first, so that no NMI is entered and never left. */
static struct nmiaction nmi_actions[] = {
    {.handler = after_nmi_handlers},
    {.handler = before_nmi_handlers, .flags = NMI_FLAG_FIRST},
};
static size_t registered_actions;

int pt_arch_watch_nmis(void (*callback)(bool is_entry))
{
    nmi_callback = callback;
    for (; registered_actions < ARRAY_SIZE(nmi_actions); registered_actions++) {
        struct nmiaction *action = &nmi_actions[registered_actions];
        int error;

        INIT_LIST_HEAD(&action->list);
        action->name = THIS_MODULE->name;
        error = __register_nmi_handler(NMI_LOCAL, action);
        if (error)
            return error;
    }
    return 0;
}

/* The kernel removes the first that has the name. */
void pt_arch_unwatch_nmis(void)
{
    for (; registered_actions; registered_actions--)
        unregister_nmi_handler(NMI_LOCAL, THIS_MODULE->name);
}
