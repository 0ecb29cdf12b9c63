// SPDX-License-Identifier: GPL-2.0-only
/*
 * bad_sites DEVICE         hands the module tables that have one fault each, and prints each answer
 * bad_sites DEVICE OFFSET  starts a run at that offset in vfs_read, and prints the answer
 */
#include "abi/handed_sites.h"
#include "abi/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

struct table {
    struct pt_handed_sites header;
    struct pt_handed_site sites[2];
    char strings[1024];
};

static const struct table sound = {
    .header = {.site_size = sizeof(struct pt_handed_site),
               .site_count = 2,
               .strings_size = sizeof("vfs_read\0vfs_write"),
               .limits = {.string_size = 512, .profile_paths = 16, .overload_interval_ns = 1000}},
    .sites = {{.module = PT_NO_STRING},
              {.text.shares_row = 1, .symbol = 9, .function = 9, .module = PT_NO_STRING}},
    .strings = "vfs_read\0vfs_write",
};

static int device;

static void ask(const char *name, enum pt_request request, const void *argument)
{
    printf("%s: %s\n", name, ioctl(device, request, argument) < 0 ? strerrorname_np(errno) : "ok");
}

static void configure(const char *name)
{
    struct pt_config config = {.ring_size = 1 << 20,
                               .counter_count = 1,
                               .call_counters = 1,
                               .profile_counters = 1,
                               .counters = {{.kind = PT_EVENT_CPU_NS}}};
    ask(name, PT_REQUEST_CONFIGURE, &config);
}

#define HAND(member, value)                                       \
    do {                                                          \
        struct table table = sound;                               \
        table.member = (value);                                   \
        ask(#member " = " #value, PT_REQUEST_TAKE_SITES, &table); \
    } while (0)

static void hand_long_name(const char *name, pt_u32 length, bool of_module)
{
    struct table table = sound;
    memset(table.strings + table.header.strings_size, 'x', length);
    *(of_module ? &table.sites[1].module : &table.sites[1].symbol) = table.header.strings_size;
    table.header.strings_size += length + 1;
    ask(name, PT_REQUEST_TAKE_SITES, &table);
}

static void hand_faulty_tables(void)
{
    HAND(header.site_size, sizeof(struct pt_handed_site) - 8);
    HAND(header.site_count, 0);
    HAND(header.site_count, PT_MAX_HANDED_SITES + 1);
    HAND(header.strings_size, PT_MAX_HANDED_STRINGS + 1);
    HAND(header.strings_size, sizeof("vfs_read\0vfs_write") - 1);
    HAND(header.only_target, 2);
    HAND(header.limits.string_size, 0);
    HAND(header.limits.string_size, 513);
    HAND(header.limits.string_size, PT_MAX_STRING_SIZE + 8);
    HAND(header.limits.max_active, PT_MAX_ACTIVE + 1);
    HAND(header.limits.profile_paths, 0);
    HAND(header.limits.profile_paths, PT_MAX_PROFILE_ENTRIES + 1);
    HAND(header.limits.profile_keys, PT_MAX_PROFILE_ENTRIES + 1);
    HAND(header.limits.overload_interval_ns, 0);
    HAND(sites[1].symbol, sound.header.strings_size);
    HAND(sites[1].symbol, PT_NO_STRING);
    HAND(sites[1].symbol, strlen("vfs_read"));
    HAND(sites[1].function, sound.header.strings_size);
    HAND(sites[1].module, sound.header.strings_size);
    HAND(sites[1].is_optional, 2);
    HAND(sites[1].text.symbol, "a pointer");
    HAND(sites[1].text.flags, PT_SITE_INSIDE);
    HAND(sites[1].text.max_active, PT_MAX_ACTIVE + 1);
    HAND(sites[1].text.shares_row, 2);
    HAND(sites[1].text.shares_row, 3);
    HAND(sites[0].text.shares_row, 2);
    hand_long_name("a long symbol", 512, false);
    hand_long_name("a long module", 64, true);
}

int main(int argc, char **argv)
{
    device = open(argv[1], O_RDWR);
    if (argc > 2) {
        HAND(sites[0].text.offset, (pt_u32)strtoul(argv[2], NULL, 10));
        configure("configure");
        ask("start", PT_REQUEST_START, NULL);
        return 0;
    }
    hand_faulty_tables();
    ask("no table", PT_REQUEST_TAKE_SITES, NULL);
    configure("a run without sites");
    ask("a sound table", PT_REQUEST_TAKE_SITES, &sound);
    ask("a second table", PT_REQUEST_TAKE_SITES, &sound);
    return 0;
}
