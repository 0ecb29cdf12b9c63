// SPDX-License-Identifier: GPL-2.0-only
/* The addresses of the modules' symbols that the script uses, kept right as modules come and go. */
#include "kernel/symbols.h"

#include "kernel/memory.h"
#include "kernel/session.h"

#include <linux/module.h>

/* Orders a look at a loaded module against the notifier. */
static DEFINE_MUTEX(addresses_lock);
static unsigned long *addresses; /* 0 while unknown */

pt_s64 pt_module_address(struct pt_context *c, pt_u32 where, pt_s64 index, pt_s64 offset)
{
    unsigned long address =
        addresses && (u64)index < pt_script.symbol_count ? READ_ONCE(addresses[index]) : 0;

    if (!address)
        pt_fail(
            c, where,
            IS_ENABLED(CONFIG_KALLSYMS_ALL)
                ? "the module of this variable is not loaded"
                : "the module of this variable is not loaded or, as the kernel lacks CONFIG_KALLSYMS_ALL, "
                  "was loaded before the script");
    return address + offset;
}

/* 0 unless exactly one symbol has the name. */
static unsigned long find_symbol(const struct module *module, const char *name)
{
    const struct mod_kallsyms *table;
    unsigned long address = 0;
    unsigned int matches = 0;

    /* A module that is starting frees its first table after a grace period. */
    preempt_disable();
    table = rcu_dereference_sched(module->kallsyms);
    for (unsigned int i = 0; i < table->num_symtab; i++) {
        if (table->symtab[i].st_shndx != SHN_UNDEF &&
            strcmp(table->strtab + table->symtab[i].st_name, name) == 0) {
            address = table->symtab[i].st_value;
            matches++;
        }
    }
    preempt_enable();
    return matches == 1 ? address : 0;
}

unsigned long pt_module_find_next(const struct module *module, const char *name, u32 *position)
{
    const struct mod_kallsyms *table;
    unsigned long address = 0;

    preempt_disable();
    table = rcu_dereference_sched(module->kallsyms);
    for (u32 tried = 0; !address && tried < table->num_symtab; tried++) {
        const Elf_Sym *symbol = &table->symtab[(*position + tried) % table->num_symtab];

        if (symbol->st_shndx != SHN_UNDEF && strcmp(table->strtab + symbol->st_name, name) == 0) {
            address = symbol->st_value;
            *position = symbol - table->symtab;
        }
    }
    preempt_enable();
    return address;
}

static void update(const struct module *module, bool is_there)
{
    mutex_lock(&addresses_lock);
    for (u32 i = 0; i < pt_script.symbol_count; i++)
        if (strcmp(pt_script.symbols[i].module, module->name) == 0)
            WRITE_ONCE(addresses[i], is_there ? find_symbol(module, pt_script.symbols[i].name) : 0);
    mutex_unlock(&addresses_lock);
}

static int update_on_module(struct notifier_block *block, unsigned long state, void *module)
{
    if (state == MODULE_STATE_COMING || state == MODULE_STATE_GOING)
        update(module, state == MODULE_STATE_COMING);
    return NOTIFY_DONE;
}

/* Before the notifiers that attach probes to a module. */
static struct notifier_block address_notifier = {.notifier_call = update_on_module, .priority = 1};

/* find_module is not exported, but /sys/module has them all. */
struct module *pt_module_get(const char *name)
{
    struct kobject *entry = kset_find_obj(THIS_MODULE->mkobj.kobj.kset, name);
    struct module *module = entry ? container_of(entry, struct module_kobject, kobj)->mod : NULL;

    if (module && !try_module_get(module))
        module = NULL;
    kobject_put(entry);
    return module;
}

static void look_at_loaded(const char *name)
{
    struct module *module = pt_module_get(name);

    if (module)
        update(module, true);
    module_put(module);
}

bool pt_is_init_code(const struct module *coming, const char *name, unsigned long address)
{
    struct module *module = coming ? NULL : pt_module_get(name);
    const bool is_init = !(coming ?: module) || within_module_init(address, coming ?: module);

    module_put(module);
    return is_init;
}

int pt_symbols_create(void)
{
    int error;

    if (!pt_script.symbol_count)
        return 0;
    addresses = pt_reserve(pt_script.symbol_count, sizeof(*addresses));
    error = addresses ? PT_FALLIBLE(register_module_notifier(&address_notifier)) : -ENOMEM;
    for (u32 i = 0; !error && i < pt_script.symbol_count; i++)
        if (!addresses[i])
            look_at_loaded(pt_script.symbols[i].module);
    return error;
}

void pt_symbols_destroy(void)
{
    if (addresses)
        unregister_module_notifier(&address_notifier);
    addresses = NULL;
}
