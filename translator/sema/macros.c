// SPDX-License-Identifier: GPL-2.0-only
/*
 * The macros that @const knows. They leave no trace in BTF or DWARF, so only those are here whose value is
 * the same on every supported kernel, or follows from its architecture and configuration.
 */
#include "sema/lowering.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/if_ether.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

struct macro_value {
    const char *name;
    int64_t value;
};

/* clang-format off */
/* The C library has the kernel's value for these, and both architectures agree on it. */
#define ABI(name) {#name, name}

static const struct macro_value common[] = {
    ABI(O_ACCMODE), ABI(O_RDONLY), ABI(O_WRONLY), ABI(O_RDWR), ABI(O_CREAT), ABI(O_EXCL), ABI(O_NOCTTY),
    ABI(O_TRUNC), ABI(O_APPEND), ABI(O_NONBLOCK), ABI(O_DSYNC), ABI(O_SYNC), ABI(O_NOATIME), ABI(O_CLOEXEC),
    ABI(O_PATH), ABI(AT_FDCWD), ABI(AT_REMOVEDIR), ABI(AT_SYMLINK_NOFOLLOW), ABI(AT_EMPTY_PATH),
    ABI(SEEK_SET), ABI(SEEK_CUR), ABI(SEEK_END),
    ABI(S_IFMT), ABI(S_IFSOCK), ABI(S_IFLNK), ABI(S_IFREG), ABI(S_IFBLK), ABI(S_IFDIR), ABI(S_IFCHR),
    ABI(S_IFIFO), ABI(S_ISUID), ABI(S_ISGID), ABI(S_ISVTX),
    ABI(PROT_NONE), ABI(PROT_READ), ABI(PROT_WRITE), ABI(PROT_EXEC), ABI(MAP_SHARED), ABI(MAP_PRIVATE),
    ABI(MAP_FIXED), ABI(MAP_ANONYMOUS), ABI(MAP_LOCKED), ABI(MAP_POPULATE), ABI(MAP_HUGETLB),
    ABI(CLONE_VM), ABI(CLONE_FS), ABI(CLONE_FILES), ABI(CLONE_SIGHAND), ABI(CLONE_VFORK), ABI(CLONE_PARENT),
    ABI(CLONE_THREAD), ABI(CLONE_NEWNS), ABI(CLONE_NEWUTS), ABI(CLONE_NEWIPC), ABI(CLONE_NEWUSER),
    ABI(CLONE_NEWPID), ABI(CLONE_NEWNET),
    ABI(FUTEX_WAIT), ABI(FUTEX_WAKE), ABI(FUTEX_WAIT_BITSET), ABI(FUTEX_WAKE_BITSET), ABI(FUTEX_PRIVATE_FLAG),
    ABI(FUTEX_CLOCK_REALTIME), ABI(FUTEX_CMD_MASK),
    ABI(AF_UNSPEC), ABI(AF_UNIX), ABI(AF_LOCAL), ABI(AF_INET), ABI(AF_INET6), ABI(AF_NETLINK), ABI(AF_PACKET),
    ABI(PF_UNIX), ABI(PF_INET), ABI(PF_INET6), ABI(PF_NETLINK), ABI(PF_PACKET), ABI(SOL_SOCKET),
    ABI(MSG_OOB), ABI(MSG_PEEK), ABI(MSG_TRUNC), ABI(MSG_DONTWAIT), ABI(MSG_WAITALL), ABI(MSG_NOSIGNAL),
    ABI(MSG_MORE), ABI(ETH_P_IP), ABI(ETH_P_IPV6), ABI(ETH_P_ARP), ABI(ETH_P_8021Q), ABI(ETH_ALEN),
    ABI(ETH_HLEN), ABI(EWOULDBLOCK),
    /* The kernel's own. */
    {"TASK_RUNNING", 0}, {"TASK_INTERRUPTIBLE", 1}, {"TASK_UNINTERRUPTIBLE", 2}, {"__TASK_STOPPED", 4},
    {"__TASK_TRACED", 8}, {"EXIT_DEAD", 0x10}, {"EXIT_ZOMBIE", 0x20}, {"TASK_PARKED", 0x40},
    {"TASK_DEAD", 0x80}, {"TASK_WAKEKILL", 0x100}, {"TASK_WAKING", 0x200}, {"TASK_NOLOAD", 0x400},
    {"TASK_KILLABLE", 0x102}, {"TASK_STOPPED", 0x104}, {"TASK_IDLE", 0x402},
    {"PF_EXITING", 4}, {"PF_KTHREAD", 0x200000}, {"FMODE_READ", 1}, {"FMODE_WRITE", 2},
    {"VM_READ", 1}, {"VM_WRITE", 2}, {"VM_EXEC", 4}, {"VM_SHARED", 8},
    {"MINORBITS", 20}, {"BITS_PER_LONG", 64}, {"MAX_ERRNO", 4095}, {"PATH_MAX", 4096},
    {"ERESTARTSYS", 512}, {"ERESTARTNOINTR", 513}, {"ERESTARTNOHAND", 514}, {"ENOIOCTLCMD", 515},
    {"ERESTART_RESTARTBLOCK", 516}, {"ENOTSUPP", 524}, {"EIOCBQUEUED", 529},
    {"MSEC_PER_SEC", 1000}, {"USEC_PER_MSEC", 1000}, {"NSEC_PER_USEC", 1000}, {"USEC_PER_SEC", 1000000},
    {"NSEC_PER_MSEC", 1000000}, {"NSEC_PER_SEC", 1000000000},
};
/* clang-format on */

enum {
    LAST_ERROR = EHWPOISON,
    LAST_SIGNAL = SIGSYS,
};

static bool find_in(const struct macro_value *rows, size_t count, const char *name, int64_t *value)
{
    for (const struct macro_value *row = rows; row < rows + count; row++) {
        if (strcmp(row->name, name) == 0) {
            *value = row->value;
            return true;
        }
    }
    return false;
}

static bool find_numbered(const char *(*name_of)(int number), int last, const char *name, int64_t *value)
{
    for (int number = 1; number <= last; number++) {
        if (name_of(number) && strcmp(name_of(number), name) == 0) {
            *value = number;
            return true;
        }
    }
    return false;
}

static bool find_for_target(struct target *target, const char *name, int64_t *value)
{
    const char *hz = target_config(target, "CONFIG_HZ");
    if (hz && strcmp(name, "HZ") == 0) {
        *value = strtoll(hz, NULL, 10);
        return true;
    }
    bool is_arm64 = strcmp(target->arch, "arm64") == 0;
    const struct macro_value flags[] = {
        {"O_DIRECT", is_arm64 ? 0200000 : 040000},
        {"O_LARGEFILE", is_arm64 ? 0400000 : 0100000},
        {"O_DIRECTORY", is_arm64 ? 040000 : 0200000},
        {"O_NOFOLLOW", is_arm64 ? 0100000 : 0400000},
    };
    if (find_in(flags, COUNT_OF(flags), name, value))
        return true;
    int shift = !is_arm64 || target_config(target, "CONFIG_ARM64_4K_PAGES") ? 12
                : target_config(target, "CONFIG_ARM64_16K_PAGES")           ? 14
                : target_config(target, "CONFIG_ARM64_64K_PAGES")           ? 16
                                                                            : 0;
    const int64_t size = INT64_C(1) << shift;
    const struct macro_value pages[] = {{"PAGE_SHIFT", shift}, {"PAGE_SIZE", size}, {"PAGE_MASK", -size}};
    return shift && find_in(pages, COUNT_OF(pages), name, value);
}

bool macro_find(struct target *target, const char *name, int64_t *value)
{
    return find_in(common, COUNT_OF(common), name, value) || find_for_target(target, name, value) ||
           find_numbered(strerrorname_np, LAST_ERROR, name, value) ||
           (strncmp(name, "SIG", 3) == 0 && find_numbered(sigabbrev_np, LAST_SIGNAL, name + 3, value));
}
