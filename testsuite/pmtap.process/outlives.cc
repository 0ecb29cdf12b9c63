// SPDX-License-Identifier: GPL-2.0-only
// Has calls open until the file "over" exists, and then throws through them: in a thread that sleeps, in one
// that spins in a function with no frame yet, and in a forked child. With an argument, it throws all the time
// instead.
#include <cstdio>
#include <fcntl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define KEPT extern "C" __attribute__((noipa))

static volatile bool is_spinning, is_over;
static pid_t child;

static void await(const char *file)
{
    while (access(file, F_OK) != 0)
        usleep(10000);
}

KEPT int probed_sleep(bool forks)
{
    if (forks && (child = fork()) != 0)
        return 0;
    close(creat(forks ? "forked" : "asleep", 0600));
    await("over");
    is_over = true;
    throw 1;
}

KEPT int probed_spin(bool is_fine)
{
    for (is_spinning = true; !is_over;)
        continue;
    if (!is_fine)
        throw 1;
    return 0;
}

KEPT int probed_outer(int (*inner)(bool), bool argument)
{
    return inner(argument) + 1;
}

static int catches(int (*inner)(bool), bool argument)
{
    try {
        probed_outer(inner, argument);
    } catch (int thrown) {
        return thrown;
    }
    return 0;
}

static int throw_until_over()
{
    int lost = 0;
    is_over = true;
    while (access("over", F_OK) != 0)
        lost += !catches(probed_spin, false);
    printf("lost %d\n", lost);
    return 0;
}

int main(int argc, char **)
{
    int status, spun = 0;
    if (argc > 1)
        return throw_until_over();
    if (catches(probed_sleep, true))
        return 1;
    std::thread spinner([&spun] { spun = catches(probed_spin, false); });
    while (!is_spinning)
        usleep(1000);
    const int slept = catches(probed_sleep, false);
    spinner.join();
    waitpid(child, &status, 0);
    printf("caught %d %d %d\n", slept, spun, WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    return 0;
}
