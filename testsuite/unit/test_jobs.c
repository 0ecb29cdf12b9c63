// SPDX-License-Identifier: GPL-2.0-only
/* A job's end reaches its parent unchanged, and a parent's end reaches all that its job started. */
#include "base/process.h"
#include "unit/unit.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static void expect_failure(const char *const argv[], const char *message)
{
    struct error *error = process_run(&(struct process_spec){.argv = argv});
    assert_non_null(error);
    assert_string_equal(error->message, message);
    error_free(error);
}

static void each_kind_of_end_is_told(void **state)
{
    (void)state;
    assert_null(process_run(&(struct process_spec){.argv = ARGV("true")}));
    expect_failure(ARGV("sh", "-c", "echo why; exit 3"), "sh failed with status 3:\nwhy");
    expect_failure(ARGV("sh", "-c", "kill -s TERM $$"), "sh was killed by signal 15");
    expect_failure(ARGV("sh", "-c", "kill -s KILL $$"), "sh was killed by signal 9");
    expect_failure(ARGV("/no/such/program"), "cannot run /no/such/program: No such file or directory");
}

static void a_status_is_read_though_children_were_ignored(void **state)
{
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    expect_failure(ARGV("sh", "-c", "exit 3"), "sh failed with status 3");
}

/* The pipe reads as ended only when all who could write to it are gone. */
static void expect_no_survivor(int signal_number, bool to_group)
{
    static const char script[] = "trap '' INT TERM; (setsid sleep 100 &); (sleep 100 & echo; wait) & wait";
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const pid_t parent = fork();
    if (parent == 0) {
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        _exit(error_report(
            process_run(&(struct process_spec){.argv = ARGV("sh", "-c", script), .output = ends[1]})));
    }
    assert_true(parent > 0);
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 1);
    kill(to_group ? -parent : parent, signal_number);
    process_wait(parent);
    assert_int_equal(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 30000), 1);
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

static void nothing_outlives_a_killed_parent(void **state)
{
    (void)state;
    expect_no_survivor(SIGKILL, false);
}

static void nothing_outlives_ctrl_c(void **state)
{
    (void)state;
    expect_no_survivor(SIGINT, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_end_is_told),
        cmocka_unit_test(a_status_is_read_though_children_were_ignored),
        cmocka_unit_test(nothing_outlives_a_killed_parent),
        cmocka_unit_test(nothing_outlives_ctrl_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
