// SPDX-License-Identifier: GPL-2.0-only
/* The reader of the rings, on a made-up machine of many CPUs. */
#include "loader/rings.h"
#include "unit/unit.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RINGS = 1025
};

struct machine {
    char *memory;
    size_t page, size;
    struct rings reader, writers;
};

static int set_up(void **state)
{
    static struct machine machine;
    machine.page = (size_t)sysconf(_SC_PAGESIZE);
    machine.size = (2 * RINGS + 1) * machine.page;
    machine.memory = mmap(NULL, machine.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rings_place(&machine.reader, machine.memory, machine.page, (uint32_t)machine.page, RINGS);
    rings_place(&machine.writers, machine.memory, machine.page, (uint32_t)machine.page, RINGS);
    *state = &machine;
    return 0;
}

static int tear_down(void **state)
{
    struct machine *machine = *state;
    rings_unmap(&machine->reader);
    rings_unmap(&machine->writers);
    return munmap(machine->memory, machine->size);
}

/* As the module does it: a batch in any order calls nobody. */
static void publish(struct machine *machine, uint32_t index, uint64_t number, uint32_t id)
{
    struct pt_ring *ring = &machine->writers.rings[index];
    assert_true(pt_ring_begin(ring, &(struct pt_record){.id = id}));
    pt_ring_publish(ring, number);
    if (number == PT_IN_ANY_ORDER || ring->positions->is_called)
        return;
    ring->positions->is_called = true;
    machine->writers.called[index / 64] |= 1ULL << index % 64;
}

/* The id of the next record, or -1. */
static int64_t take(struct machine *machine)
{
    size_t size;
    assert_null(rings_take(&machine->reader, &size));
    return size ? (int64_t)((const struct pt_record *)machine->reader.records)->id : -1;
}

static void rings_without_records_are_never_touched(void **state)
{
    struct machine *machine = *state;
    static const uint32_t busy[] = {700, 3, 1024, 64, 3, 63, 700, 700};
    assert_int_equal(mprotect(machine->memory, machine->size - machine->page, PROT_NONE), 0);
    for (size_t i = 0; i < COUNT_OF(busy); i++)
        mprotect(machine->writers.rings[busy[i]].positions, 2 * machine->page, PROT_READ | PROT_WRITE);
    for (uint32_t round = 0, written = 0, read = 0; round < 200; round++) {
        for (uint32_t i = 0; i < round % 23; i++, written++)
            publish(machine, busy[written * 5 / 3 % COUNT_OF(busy)], written, written);
        while (read < written)
            assert_int_equal(take(machine), read++);
        assert_int_equal(take(machine), -1);
        assert_false(rings_have_batches(&machine->reader));
    }
}

static void a_batch_waits_for_those_before_it(void **state)
{
    for (uint32_t i = 1; i < RINGS; i++)
        publish(*state, i * 7 % RINGS, i, i);
    assert_int_equal(take(*state), -1);
    assert_true(rings_have_batches(&((struct machine *)*state)->reader));
    publish(*state, 0, 0, 0);
    for (uint32_t i = 0; i < RINGS; i++)
        assert_int_equal(take(*state), i);
}

static void batches_in_any_order_come_before_a_later_one_of_their_ring_or_at_the_end(void **state)
{
    struct machine *machine = *state;
    publish(machine, 5, PT_IN_ANY_ORDER, 50);
    publish(machine, 9, PT_IN_ANY_ORDER, 90);
    assert_int_equal(take(machine), -1);
    publish(machine, 9, 0, 91);
    assert_int_equal(take(machine), 90);
    assert_int_equal(take(machine), 91);
    assert_int_equal(take(machine), -1);
    rings_complete(&machine->reader);
    assert_int_equal(take(machine), 50);
    assert_int_equal(take(machine), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(rings_without_records_are_never_touched, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_batch_waits_for_those_before_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(
            batches_in_any_order_come_before_a_later_one_of_their_ring_or_at_the_end, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
