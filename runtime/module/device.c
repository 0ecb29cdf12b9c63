// SPDX-License-Identifier: GPL-2.0-only
/* The module's only door: /dev/NAME, for root alone and one opener. Closing it, however that comes, ends the
 * run. */
#include "kernel/output.h"
#include "module/handed_sites.h"
#include "module/queries.h"
#include "module/run.h"
#include "providers/function/wrapper.h"
#include "providers/provider.h"

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

enum stage {
    FRESH,
    CONFIGURED,
    STARTED,
    FINISHED,
};

/* Held through each request but STOP. */
static DEFINE_MUTEX(request_lock);
static enum stage stage;
/* A script's globals are static variables, so a loaded module makes one run. */
static atomic_t opened;

static int device_open(struct inode *inode, struct file *file)
{
    if (!capable(CAP_SYS_ADMIN))
        return -EPERM;
    return atomic_xchg(&opened, 1) ? -EBUSY : nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
    pt_run_destroy();
    pt_handed_sites_free();
    return 0;
}

static bool counter_is_valid(const struct pt_config *config, const struct pt_counter_config *counter)
{
    return counter->kind <= PT_EVENT_OFFCPU_NS && counter->first_encoding <= config->encoding_count &&
           counter->encoding_count <= config->encoding_count - counter->first_encoding;
}

static bool config_is_valid(const struct pt_config *config)
{
    if (config->counter_count > PT_MAX_EVENTS || config->call_counters > config->counter_count ||
        config->profile_counters > config->call_counters || !is_power_of_2(config->ring_size) ||
        config->ring_size < PAGE_SIZE || config->ring_size > PT_MAX_RING_SIZE ||
        config->encoding_count > PT_MAX_ENCODINGS)
        return false;
    if (config->split >= PT_SPLIT_COUNT || config->slowest > PT_MAX_SLOWEST ||
        config->cgroup[PT_CGROUP_PATH_SIZE - 1] ||
        (config->interval_ns && config->interval_ns < PT_SHORTEST_INTERVAL_NS))
        return false;
    for (u32 i = 0; i < PT_MAX_EVENTS; i++)
        if (config->script_events[i] >= PT_MAX_EVENTS || !counter_is_valid(config, &config->counters[i]))
            return false;
    for (u32 i = 0; i < PT_MAX_SAMPLERS; i++)
        if (!counter_is_valid(config, &config->samplers[i].counter))
            return false;
    for (u32 i = 0; i < config->encoding_count; i++)
        if (config->encodings[i].cpu >= nr_cpu_ids || !cpu_possible(config->encodings[i].cpu))
            return false;
    return true;
}

static long configure(void __user *argument)
{
    long error;

    if (copy_from_user(&pt_config, argument, sizeof(pt_config)))
        return -EFAULT;
    if (!config_is_valid(&pt_config))
        return -EINVAL;
    pt_config.refusal = PT_REFUSED_NOTHING;
    error = pt_run_configure();
    if (!error)
        /* Pairs with the acquire in is_configured. */
        smp_store_release(&stage, CONFIGURED);
    return copy_to_user(argument, &pt_config, sizeof(pt_config)) ? -EFAULT : error;
}

static bool is_configured(void)
{
    return smp_load_acquire(&stage) != FRESH;
}

static long answer_query(const void __user *argument)
{
    struct pt_query query;

    return copy_from_user(&query, argument, sizeof(query)) ? -EFAULT : pt_query_answer(&query);
}

static long serve_request(unsigned int request, unsigned long argument)
{
    if (request == PT_REQUEST_TAKE_SITES && stage == FRESH)
        return pt_handed_sites_take((const struct pt_handed_sites __user *)argument);
    if (request == PT_REQUEST_CONFIGURE && stage == FRESH && !(pt_script.flags & PT_TAKES_SITES))
        return configure((void __user *)argument);
    if (request == PT_REQUEST_PROBE_SPECIMENS && stage == CONFIGURED)
        return pt_script.extras ? pt_script.extras->probe_specimens((const void __user *)argument) : 0;
    if (request == PT_REQUEST_START && stage == CONFIGURED) {
        WRITE_ONCE(stage, STARTED);
        return pt_run_start();
    }
    if (request == PT_REQUEST_SERVE && stage == STARTED)
        return pt_run_serve();
    if (request == PT_REQUEST_FINISH && stage == STARTED) {
        WRITE_ONCE(stage, FINISHED);
        return pt_run_finish();
    }
    if (request == PT_REQUEST_QUERY && stage == FINISHED)
        return answer_query((const void __user *)argument);
    return -ENOTTY;
}

static long device_ioctl(struct file *file, unsigned int request, unsigned long argument)
{
    long result;

    if (request == PT_REQUEST_STOP) {
        pt_session_stop();
        return 0;
    }
    if (!mutex_trylock(&request_lock))
        return -EBUSY;
    result = serve_request(request, argument);
    mutex_unlock(&request_lock);
    return result;
}

static int device_mmap(struct file *file, struct vm_area_struct *area)
{
    return is_configured() ? pt_output_map(area) : -ENXIO;
}

static __poll_t device_poll(struct file *file, struct poll_table_struct *table)
{
    if (!is_configured())
        return EPOLLERR;
    poll_wait(file, &pt_news, table);
    return pt_output_poll() ? EPOLLIN : 0;
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = device_open,
    .release = device_release,
    .unlocked_ioctl = device_ioctl,
    .mmap = device_mmap,
    .poll = device_poll,
};

static struct miscdevice device = {.minor = MISC_DYNAMIC_MINOR, .fops = &operations, .mode = 0600};

/* Tells pmtap-run that a leftover with the name that it wants is its own to remove. */
static bool is_pmtap = true;
module_param(is_pmtap, bool, 0444);

static int __init pmtap_init(void)
{
    device.name = THIS_MODULE->name;
    return misc_register(&device);
}

static void __exit pmtap_exit(void)
{
    misc_deregister(&device);
    pt_wrapper_exit();
}

module_init(pmtap_init);
module_exit(pmtap_exit);
MODULE_DESCRIPTION("A pmtap script and its runtime");
MODULE_LICENSE("GPL");
