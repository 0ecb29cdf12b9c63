// SPDX-License-Identifier: GPL-2.0-only
/* The terminal /dev/back1, which receives what is written to it, with errors of parity. Writing to the
 * parameter "plugged" adds or removes it. */
#include <linux/module.h>
#include <linux/tty.h>
#include <linux/tty_driver.h>
#include <linux/tty_flip.h>
#include <linux/version.h>

#define INDEX 1

static const struct tty_port_operations port_operations;
static struct tty_driver *driver;
static struct tty_port port;

static int open_line(struct tty_struct *tty, struct file *file)
{
    return tty_port_open(&port, tty, file);
}

static void close_line(struct tty_struct *tty, struct file *file)
{
    tty_port_close(&port, tty, file);
}

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 6, 0)
static ssize_t send_back(struct tty_struct *tty, const u8 *bytes, size_t count)
#else
static int send_back(struct tty_struct *tty, const u8 *bytes, int count)
#endif
{
    count = tty_insert_flip_string_fixed_flag(&port, bytes, TTY_PARITY, count);
    tty_flip_buffer_push(&port);
    return count;
}

static const struct tty_operations operations = {.open = open_line, .close = close_line, .write = send_back};

static int plug(const char *value, const struct kernel_param *parameter)
{
    if (value[0] == '1')
        return PTR_ERR_OR_ZERO(tty_port_register_device(&port, driver, INDEX, NULL));
    tty_unregister_device(driver, INDEX);
    return 0;
}

static int __init start(void)
{
    driver = tty_alloc_driver(INDEX + 1, TTY_DRIVER_DYNAMIC_DEV);
    if (IS_ERR(driver))
        return PTR_ERR(driver);
    driver->driver_name = "loopback";
    driver->name = "back";
    driver->init_termios = tty_std_termios;
    driver->init_termios.c_lflag = 0;
    driver->init_termios.c_oflag = 0;
    tty_set_operations(driver, &operations);
    tty_port_init(&port);
    port.ops = &port_operations;
    return tty_register_driver(driver);
}

module_init(start);
module_param_call(plugged, plug, NULL, NULL, 0200);
MODULE_DESCRIPTION("A terminal for pmtap's tests");
MODULE_LICENSE("GPL");
