// SPDX-License-Identifier: GPL-2.0-only
/* The view of a kernel, read from files that each test writes. */
#include "base/tree.h"
#include "target/target.h"
#include "unit/unit.h"

#include <stdlib.h>
#include <string.h>

struct fixture {
    char root[32];
    struct target *target;
};

static void put(const struct fixture *fixture, const char *path, const char *text)
{
    AUTO_FREE char *file = xasprintf("%s/%s", fixture->root, path);
    assert_null(file_install(file, text, strlen(text)));
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = xmalloc(sizeof(*fixture));
    *fixture = (struct fixture){.root = "/tmp/pmtap-test-XXXXXX"};
    assert_non_null(mkdtemp(fixture->root));
    put(fixture, "usr/src/linux-headers-9.9/.config",
        "CONFIG_ARM64=y\n# CONFIG_SMP is not set\nCONFIG_CMDLINE=\"a=\\\"b\\\"\"\nCONFIG_HZ=250");
    return error_report(target_open_unpacked(fixture->root, "9.9", &fixture->target));
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    target_close(fixture->target);
    folder_remove(fixture->root);
    free(fixture);
    return 0;
}

static struct target *viewed(const struct fixture *fixture)
{
    target_set_view(fixture->target, fixture->root);
    return fixture->target;
}

static void config_values_lose_their_quotes(void **state)
{
    struct target *target = viewed(*state);
    assert_string_equal(target->arch, "arm64");
    assert_string_equal(target_config(target, "CONFIG_CMDLINE"), "a=\"b\"");
    assert_string_equal(target_config(target, "CONFIG_HZ"), "250");
    assert_null(target_config(target, "CONFIG_SMP"));
}

static void kallsyms_gives_names_types_and_modules(void **state)
{
    put(*state, "proc/kallsyms", "ffff800080010000 T vfs_read\n\nbroken\n0000000000000000 t lo_open\t[loop]");
    const kernel_symbol_vec *symbols = NULL;
    assert_null(target_symbols(viewed(*state), &symbols));
    assert_int_equal(symbols->count, 2);
    assert_string_equal(symbols->items[0].name, "vfs_read");
    assert_int_equal(symbols->items[0].address, 0xffff800080010000);
    assert_null(symbols->items[0].module);
    assert_string_equal(symbols->items[1].name, "lo_open");
    assert_string_equal(symbols->items[1].module, "loop");
    assert_int_equal(symbols->items[1].type, 't');
}

static void a_placeholder_system_map_is_passed_over(void **state)
{
    struct fixture *fixture = *state;
    const kernel_symbol_vec *symbols = NULL;
    put(fixture, "boot/System.map-9.9", "ffffffffffffffff B The real System.map is elsewhere\n");
    struct error *error = target_symbols(fixture->target, &symbols);
    assert_non_null(strstr(error ? error->hint : "", "linux-image-9.9-dbg"));
    error_free(error);

    put(fixture, "usr/lib/debug/boot/System.map-9.9",
        "0123456789abcdef T first\nfedcba9876543210 T second\n");
    assert_null(target_symbols(fixture->target, &symbols));
    assert_int_equal(symbols->count, 2);
    assert_int_equal(symbols->items[0].address, 0x0123456789abcdef);
    assert_int_equal(symbols->items[1].address, 0xfedcba9876543210);
}

static void the_blacklist_bars_ranges_that_overlap(void **state)
{
    put(*state, "sys/kernel/debug/kprobes/blacklist",
        "0x500-0x600\tlast\n0x100-0x400\touter\n0x200-0x300\tinner\n0x0-0x0\thidden\n");
    struct target *target = viewed(*state);
    const struct {
        uint64_t address;
        bool barred;
    } cases[] = {{0, false}, {0xff, false}, {0x100, true}, {0x3ff, true}, {0x400, false}, {0x500, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(target_forbids_kprobe(target, &(struct kernel_symbol){.address = cases[i].address}),
                         cases[i].barred);
}

static void modules_are_loaded_installed_or_unknown(void **state)
{
    put(*state, "proc/modules", "loop 40960 0 - Live 0x0\n");
    put(*state, "usr/lib/modules/9.9/modules.order", "kernel/md/dm-mod.ko\nkernel/gone.ko\n");
    put(*state, "usr/lib/modules/9.9/kernel/md/dm-mod.ko.xz", "");
    struct target *target = viewed(*state);
    assert_int_equal(target_module_presence(target, "loop"), MODULE_LOADED);
    assert_int_equal(target_module_presence(target, "dm_mod"), MODULE_INSTALLED);
    assert_true(has_suffix(target_module_file(target, "dm_mod"), "/dm-mod.ko.xz"));
    assert_int_equal(target_module_presence(target, "gone"), MODULE_UNKNOWN);
    target_add_module(target, "gone", "here.ko");
    assert_int_equal(target_module_presence(target, "gone"), MODULE_INSTALLED);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(config_values_lose_their_quotes),         TEST(kallsyms_gives_names_types_and_modules),
        TEST(a_placeholder_system_map_is_passed_over), TEST(the_blacklist_bars_ranges_that_overlap),
        TEST(modules_are_loaded_installed_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
