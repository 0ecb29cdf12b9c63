// SPDX-License-Identifier: GPL-2.0-only
#include "library/constants.h"

#include "abi/library.h"

#include <linux/fadvise.h>
#include <linux/fcntl.h>
#include <linux/fs.h>
#include <linux/futex.h>
#include <linux/in.h>
#include <linux/ioprio.h>
#include <linux/ipc.h>
#include <linux/mman.h>
#include <linux/net.h>
#include <linux/poll.h>
#include <linux/quota.h>
#include <linux/resource.h>
#include <linux/sched.h>
#include <linux/signal.h>
#include <linux/socket.h>
#include <linux/wait.h>
#include <uapi/linux/bpf.h>
#include <uapi/linux/fanotify.h>
#include <uapi/linux/kcmp.h>
#include <uapi/linux/membarrier.h>
#include <uapi/linux/mempolicy.h>
#include <uapi/linux/mount.h>
#include <uapi/linux/netlink.h>
#include <uapi/linux/seccomp.h>
#include <uapi/linux/sem.h>
#include <uapi/linux/tcp.h>
#include <uapi/linux/wait.h>

struct constant {
    const char *name;
    s64 value;
};

/*
 * The bits of `field` hold one of `values`, and the others are `flags`. A flag of several bits comes before
 * its parts, and one of 0 stands for no flag at all.
 */
struct kind {
    const char *name;
    s64 field;
    const struct constant *values, *flags;
};

/* clang-format off */
#define N(name) {#name, name}
/* One that Linux 5.10 lacks. */
#define NEW(name, value) {#name, value}
#define LIST(...) (const struct constant[]){__VA_ARGS__ {0}}
#define ALL (-1)

static const struct constant signals[] = {
    N(SIGHUP), N(SIGINT), N(SIGQUIT), N(SIGILL), N(SIGTRAP), N(SIGABRT), N(SIGBUS), N(SIGFPE), N(SIGKILL),
    N(SIGUSR1), N(SIGSEGV), N(SIGUSR2), N(SIGPIPE), N(SIGALRM), N(SIGTERM), N(SIGSTKFLT), N(SIGCHLD),
    N(SIGCONT), N(SIGSTOP), N(SIGTSTP), N(SIGTTIN), N(SIGTTOU), N(SIGURG), N(SIGXCPU), N(SIGXFSZ),
    N(SIGVTALRM), N(SIGPROF), N(SIGWINCH), N(SIGIO), N(SIGPWR), N(SIGSYS), {0},
};

static const struct kind kinds[] = {
    {"errno", ALL, LIST(N(EPERM), N(ENOENT), N(ESRCH), N(EINTR), N(EIO), N(ENXIO), N(E2BIG), N(ENOEXEC),
     N(EBADF), N(ECHILD), N(EAGAIN), N(ENOMEM), N(EACCES), N(EFAULT), N(ENOTBLK), N(EBUSY), N(EEXIST),
     N(EXDEV), N(ENODEV), N(ENOTDIR), N(EISDIR), N(EINVAL), N(ENFILE), N(EMFILE), N(ENOTTY), N(ETXTBSY),
     N(EFBIG), N(ENOSPC), N(ESPIPE), N(EROFS), N(EMLINK), N(EPIPE), N(EDOM), N(ERANGE), N(EDEADLK),
     N(ENAMETOOLONG), N(ENOLCK), N(ENOSYS), N(ENOTEMPTY), N(ELOOP), N(ENOMSG), N(EIDRM), N(ECHRNG),
     N(EL2NSYNC), N(EL3HLT), N(EL3RST), N(ELNRNG), N(EUNATCH), N(ENOCSI), N(EL2HLT), N(EBADE), N(EBADR),
     N(EXFULL), N(ENOANO), N(EBADRQC), N(EBADSLT), N(EBFONT), N(ENOSTR), N(ENODATA), N(ETIME), N(ENOSR),
     N(ENONET), N(ENOPKG), N(EREMOTE), N(ENOLINK), N(EADV), N(ESRMNT), N(ECOMM), N(EPROTO), N(EMULTIHOP),
     N(EDOTDOT), N(EBADMSG), N(EOVERFLOW), N(ENOTUNIQ), N(EBADFD), N(EREMCHG), N(ELIBACC), N(ELIBBAD),
     N(ELIBSCN), N(ELIBMAX), N(ELIBEXEC), N(EILSEQ), N(ERESTART), N(ESTRPIPE), N(EUSERS), N(ENOTSOCK),
     N(EDESTADDRREQ), N(EMSGSIZE), N(EPROTOTYPE), N(ENOPROTOOPT), N(EPROTONOSUPPORT), N(ESOCKTNOSUPPORT),
     N(EOPNOTSUPP), N(EPFNOSUPPORT), N(EAFNOSUPPORT), N(EADDRINUSE), N(EADDRNOTAVAIL), N(ENETDOWN),
     N(ENETUNREACH), N(ENETRESET), N(ECONNABORTED), N(ECONNRESET), N(ENOBUFS), N(EISCONN), N(ENOTCONN),
     N(ESHUTDOWN), N(ETOOMANYREFS), N(ETIMEDOUT), N(ECONNREFUSED), N(EHOSTDOWN), N(EHOSTUNREACH),
     N(EALREADY), N(EINPROGRESS), N(ESTALE), N(EUCLEAN), N(ENOTNAM), N(ENAVAIL), N(EISNAM), N(EREMOTEIO),
     N(EDQUOT), N(ENOMEDIUM), N(EMEDIUMTYPE), N(ECANCELED), N(ENOKEY), N(EKEYEXPIRED), N(EKEYREVOKED),
     N(EKEYREJECTED), N(EOWNERDEAD), N(ENOTRECOVERABLE), N(ERFKILL), N(EHWPOISON), N(ERESTARTSYS),
     N(ERESTARTNOINTR), N(ERESTARTNOHAND), N(ENOIOCTLCMD), N(ERESTART_RESTARTBLOCK), N(EPROBE_DEFER),
     N(EOPENSTALE), N(EBADHANDLE), N(ENOTSYNC), N(EBADCOOKIE), N(ENOTSUPP), N(ETOOSMALL), N(ESERVERFAULT),
     N(EBADTYPE), N(EJUKEBOX), N(EIOCBQUEUED),), NULL},
    {"signal", ALL, signals, NULL},
    {"sigmask_how", ALL, LIST(N(SIG_BLOCK), N(SIG_UNBLOCK), N(SIG_SETMASK),), NULL},
    {"action_flags", 0, NULL, LIST(N(SA_NOCLDSTOP), N(SA_NOCLDWAIT), N(SA_SIGINFO), N(SA_RESTORER),
     N(SA_ONSTACK), N(SA_RESTART), N(SA_NODEFER), N(SA_RESETHAND),)},
    {"dirfd", ALL, LIST(N(AT_FDCWD),), NULL},
    {"open_flags", O_ACCMODE, LIST(N(O_RDONLY), N(O_WRONLY), N(O_RDWR),), LIST(N(O_CREAT), N(O_EXCL),
     N(O_NOCTTY), N(O_TRUNC), N(O_APPEND), N(O_NONBLOCK), N(O_SYNC), N(O_DSYNC), N(FASYNC), N(O_DIRECT),
     N(O_LARGEFILE), N(O_TMPFILE), N(O_DIRECTORY), N(O_NOFOLLOW), N(O_NOATIME), N(O_CLOEXEC), N(O_PATH),)},
    {"fd_flags", 0, NULL, LIST(N(O_NONBLOCK), N(O_DIRECT), N(O_CLOEXEC),)},
    {"at_flags", 0, NULL, LIST(N(AT_SYMLINK_NOFOLLOW), N(AT_SYMLINK_FOLLOW), N(AT_NO_AUTOMOUNT),
     N(AT_EMPTY_PATH), N(AT_STATX_FORCE_SYNC), N(AT_STATX_DONT_SYNC),)},
    {"unlink_flags", 0, NULL, LIST(N(AT_REMOVEDIR),)},
    {"access_flags", 0, NULL, LIST({"F_OK", 0}, {"R_OK", 4}, {"W_OK", 2}, {"X_OK", 1},)},
    {"rename_flags", 0, NULL, LIST(N(RENAME_NOREPLACE), N(RENAME_EXCHANGE), N(RENAME_WHITEOUT),)},
    {"whence", ALL, LIST(N(SEEK_SET), N(SEEK_CUR), N(SEEK_END), N(SEEK_DATA), N(SEEK_HOLE),), NULL},
    {"fcntl", ALL, LIST(N(F_DUPFD), N(F_GETFD), N(F_SETFD), N(F_GETFL), N(F_SETFL), N(F_GETLK), N(F_SETLK),
     N(F_SETLKW), N(F_SETOWN), N(F_GETOWN), N(F_SETSIG), N(F_GETSIG), N(F_OFD_GETLK), N(F_OFD_SETLK),
     N(F_OFD_SETLKW), N(F_SETLEASE), N(F_GETLEASE), N(F_NOTIFY), N(F_DUPFD_CLOEXEC), N(F_SETPIPE_SZ),
     N(F_GETPIPE_SZ), N(F_ADD_SEALS), N(F_GET_SEALS),), NULL},
    {"lock_flags", 0, NULL, LIST(N(LOCK_SH), N(LOCK_EX), N(LOCK_NB), N(LOCK_UN),)},
    {"fadvice", ALL, LIST(N(POSIX_FADV_NORMAL), N(POSIX_FADV_RANDOM), N(POSIX_FADV_SEQUENTIAL),
     N(POSIX_FADV_WILLNEED), N(POSIX_FADV_DONTNEED), N(POSIX_FADV_NOREUSE),), NULL},
    {"mount_flags", 0, NULL, LIST(N(MS_RDONLY), N(MS_NOSUID), N(MS_NODEV), N(MS_NOEXEC), N(MS_SYNCHRONOUS),
     N(MS_REMOUNT), N(MS_NOATIME), N(MS_NODIRATIME), N(MS_BIND), N(MS_MOVE), N(MS_REC), N(MS_SILENT),
     N(MS_UNBINDABLE), N(MS_PRIVATE), N(MS_SLAVE), N(MS_SHARED), N(MS_RELATIME),)},
    {"umount_flags", 0, NULL, LIST(N(MNT_FORCE), N(MNT_DETACH), N(MNT_EXPIRE), N(UMOUNT_NOFOLLOW),)},
    {"prot_flags", 0, NULL, LIST(N(PROT_NONE), N(PROT_READ), N(PROT_WRITE), N(PROT_EXEC), N(PROT_GROWSDOWN),
     N(PROT_GROWSUP),)},
    {"map_flags", MAP_TYPE, LIST(N(MAP_SHARED), N(MAP_PRIVATE), N(MAP_SHARED_VALIDATE),), LIST(N(MAP_FIXED),
     N(MAP_ANONYMOUS), N(MAP_GROWSDOWN), N(MAP_DENYWRITE), N(MAP_EXECUTABLE), N(MAP_LOCKED),
     N(MAP_NORESERVE), N(MAP_POPULATE), N(MAP_NONBLOCK), N(MAP_STACK), N(MAP_HUGETLB), N(MAP_SYNC),
     N(MAP_FIXED_NOREPLACE),)},
    {"remap_flags", 0, NULL, LIST(N(MREMAP_MAYMOVE), N(MREMAP_FIXED), N(MREMAP_DONTUNMAP),)},
    {"msync_flags", 0, NULL, LIST(N(MS_ASYNC), N(MS_INVALIDATE), N(MS_SYNC),)},
    {"madvice", ALL, LIST(N(MADV_NORMAL), N(MADV_RANDOM), N(MADV_SEQUENTIAL), N(MADV_WILLNEED),
     N(MADV_DONTNEED), N(MADV_FREE), N(MADV_REMOVE), N(MADV_DONTFORK), N(MADV_DOFORK), N(MADV_MERGEABLE),
     N(MADV_UNMERGEABLE), N(MADV_HUGEPAGE), N(MADV_NOHUGEPAGE), N(MADV_DONTDUMP), N(MADV_DODUMP),
     N(MADV_COLD), N(MADV_PAGEOUT),), NULL},
    {"clone_flags", CSIGNAL, signals, LIST(N(CLONE_VM), N(CLONE_FS), N(CLONE_FILES), N(CLONE_SIGHAND),
     N(CLONE_PIDFD), N(CLONE_PTRACE), N(CLONE_VFORK), N(CLONE_PARENT), N(CLONE_THREAD), N(CLONE_NEWNS),
     N(CLONE_SYSVSEM), N(CLONE_SETTLS), N(CLONE_PARENT_SETTID), N(CLONE_CHILD_CLEARTID), N(CLONE_UNTRACED),
     N(CLONE_CHILD_SETTID), N(CLONE_NEWCGROUP), N(CLONE_NEWUTS), N(CLONE_NEWIPC), N(CLONE_NEWUSER),
     N(CLONE_NEWPID), N(CLONE_NEWNET), N(CLONE_IO),)},
    {"wait_flags", 0, NULL, LIST(N(WNOHANG), N(WUNTRACED), N(WEXITED), N(WCONTINUED), N(WNOWAIT),
     N(__WNOTHREAD), N(__WALL), N(__WCLONE),)},
    {"futex", 0x7f, LIST(N(FUTEX_WAIT), N(FUTEX_WAKE), N(FUTEX_REQUEUE), N(FUTEX_CMP_REQUEUE),
     N(FUTEX_WAKE_OP), N(FUTEX_LOCK_PI), N(FUTEX_UNLOCK_PI), N(FUTEX_TRYLOCK_PI), N(FUTEX_WAIT_BITSET),
     N(FUTEX_WAKE_BITSET), N(FUTEX_WAIT_REQUEUE_PI), N(FUTEX_CMP_REQUEUE_PI),), LIST(N(FUTEX_PRIVATE_FLAG),
     N(FUTEX_CLOCK_REALTIME),)},
    {"clock", ALL, LIST(N(CLOCK_REALTIME), N(CLOCK_MONOTONIC), N(CLOCK_PROCESS_CPUTIME_ID),
     N(CLOCK_THREAD_CPUTIME_ID), N(CLOCK_MONOTONIC_RAW), N(CLOCK_REALTIME_COARSE),
     N(CLOCK_MONOTONIC_COARSE), N(CLOCK_BOOTTIME), N(CLOCK_TAI),), NULL},
    {"timer_flags", 0, NULL, LIST(N(TIMER_ABSTIME),)},
    {"itimer", ALL, LIST(N(ITIMER_REAL), N(ITIMER_VIRTUAL), N(ITIMER_PROF),), NULL},
    {"policy", 0xff, LIST({"SCHED_OTHER", SCHED_NORMAL}, N(SCHED_FIFO), N(SCHED_RR), N(SCHED_BATCH),
     N(SCHED_IDLE), N(SCHED_DEADLINE),), LIST(N(SCHED_RESET_ON_FORK),)},
    {"priority", ALL, LIST(N(PRIO_PROCESS), N(PRIO_PGRP), N(PRIO_USER),), NULL},
    {"rlimit", ALL, LIST(N(RLIMIT_CPU), N(RLIMIT_FSIZE), N(RLIMIT_DATA), N(RLIMIT_STACK), N(RLIMIT_CORE),
     N(RLIMIT_RSS), N(RLIMIT_NPROC), N(RLIMIT_NOFILE), N(RLIMIT_MEMLOCK), N(RLIMIT_AS), N(RLIMIT_LOCKS),
     N(RLIMIT_SIGPENDING), N(RLIMIT_MSGQUEUE), N(RLIMIT_NICE), N(RLIMIT_RTPRIO), N(RLIMIT_RTTIME),), NULL},
    {"epoll", ALL, LIST(N(EPOLL_CTL_ADD), N(EPOLL_CTL_DEL), N(EPOLL_CTL_MOD),), NULL},
    {"family", ALL, LIST(N(AF_UNSPEC), N(AF_UNIX), N(AF_INET), N(AF_INET6), N(AF_NETLINK), N(AF_PACKET),
     N(AF_CAN), N(AF_BLUETOOTH), N(AF_ALG), N(AF_VSOCK), N(AF_XDP),), NULL},
    {"socket_type", SOCK_TYPE_MASK, LIST(N(SOCK_STREAM), N(SOCK_DGRAM), N(SOCK_RAW), N(SOCK_RDM),
     N(SOCK_SEQPACKET), N(SOCK_PACKET),), LIST(N(SOCK_NONBLOCK), N(SOCK_CLOEXEC),)},
    {"socket_flags", 0, NULL, LIST(N(SOCK_NONBLOCK), N(SOCK_CLOEXEC),)},
    {"socket_level", ALL, LIST(N(SOL_IP), N(SOL_SOCKET), N(SOL_TCP), N(SOL_UDP), N(SOL_IPV6), N(SOL_RAW),
     N(SOL_PACKET), N(SOL_NETLINK),), NULL},
    {"message_flags", 0, NULL, LIST(N(MSG_OOB), N(MSG_PEEK), N(MSG_DONTROUTE), N(MSG_CTRUNC), N(MSG_TRUNC),
     N(MSG_DONTWAIT), N(MSG_EOR), N(MSG_WAITALL), N(MSG_CONFIRM), N(MSG_ERRQUEUE), N(MSG_NOSIGNAL),
     N(MSG_MORE), N(MSG_WAITFORONE), N(MSG_ZEROCOPY), N(MSG_FASTOPEN), N(MSG_CMSG_CLOEXEC),)},
    {"usage", ALL, LIST(N(RUSAGE_SELF), N(RUSAGE_CHILDREN), N(RUSAGE_THREAD),), NULL},
    {"id_type", ALL, LIST(N(P_ALL), N(P_PID), N(P_PGID), N(P_PIDFD),), NULL},
    {"ipc", ALL, LIST(N(IPC_RMID), N(IPC_SET), N(IPC_STAT), N(IPC_INFO),), NULL},
    {"shutdown", ALL, LIST(N(SHUT_RD), N(SHUT_WR), N(SHUT_RDWR),), NULL},
    {"socket_option", ALL, LIST(N(SO_DEBUG), N(SO_REUSEADDR), N(SO_TYPE), N(SO_ERROR), N(SO_DONTROUTE),
     N(SO_BROADCAST), N(SO_SNDBUF), N(SO_RCVBUF), N(SO_SNDBUFFORCE), N(SO_RCVBUFFORCE), N(SO_KEEPALIVE),
     N(SO_OOBINLINE), N(SO_NO_CHECK), N(SO_PRIORITY), N(SO_LINGER), N(SO_REUSEPORT), N(SO_PASSCRED),
     N(SO_PEERCRED), N(SO_RCVLOWAT), N(SO_SNDLOWAT), {"SO_RCVTIMEO", SO_RCVTIMEO_OLD},
     {"SO_SNDTIMEO", SO_SNDTIMEO_OLD}, {"SO_TIMESTAMP", SO_TIMESTAMP_OLD}, N(SO_BINDTODEVICE),
     N(SO_ATTACH_FILTER), N(SO_DETACH_FILTER), N(SO_ACCEPTCONN), N(SO_PEERSEC), N(SO_MARK), N(SO_PROTOCOL),
     N(SO_DOMAIN), N(SO_BUSY_POLL), N(SO_ZEROCOPY),), NULL},
    {"tcp_option", ALL, LIST(N(TCP_NODELAY), N(TCP_MAXSEG), N(TCP_CORK), N(TCP_KEEPIDLE), N(TCP_KEEPINTVL),
     N(TCP_KEEPCNT), N(TCP_SYNCNT), N(TCP_LINGER2), N(TCP_DEFER_ACCEPT), N(TCP_WINDOW_CLAMP), N(TCP_INFO),
     N(TCP_QUICKACK), N(TCP_CONGESTION), N(TCP_USER_TIMEOUT), N(TCP_FASTOPEN), N(TCP_NOTSENT_LOWAT),), NULL},
    {"ip_option", ALL, LIST(N(IP_TOS), N(IP_TTL), N(IP_HDRINCL), N(IP_OPTIONS), N(IP_PKTINFO),
     N(IP_MTU_DISCOVER), N(IP_RECVERR), N(IP_RECVTTL), N(IP_MTU), N(IP_FREEBIND), N(IP_TRANSPARENT),
     N(IP_MULTICAST_IF), N(IP_MULTICAST_TTL), N(IP_MULTICAST_LOOP), N(IP_ADD_MEMBERSHIP),
     N(IP_DROP_MEMBERSHIP),), NULL},
    {"ip_protocol", ALL, LIST(N(IPPROTO_IP), N(IPPROTO_ICMP), N(IPPROTO_IGMP), N(IPPROTO_TCP), N(IPPROTO_UDP),
     N(IPPROTO_IPV6), N(IPPROTO_GRE), N(IPPROTO_SCTP), N(IPPROTO_UDPLITE), N(IPPROTO_RAW),
     N(IPPROTO_MPTCP),), NULL},
    {"netlink_protocol", ALL, LIST(N(NETLINK_ROUTE), N(NETLINK_SOCK_DIAG), N(NETLINK_XFRM), N(NETLINK_AUDIT),
     N(NETLINK_CONNECTOR), N(NETLINK_NETFILTER), N(NETLINK_KOBJECT_UEVENT), N(NETLINK_GENERIC),), NULL},
    {"ipc_key", ALL, LIST({"IPC_PRIVATE", 0},), NULL},
    {"semctl", ALL, LIST(N(IPC_RMID), N(IPC_SET), N(IPC_STAT), N(IPC_INFO), N(GETPID), N(GETVAL), N(GETALL),
     N(GETNCNT), N(GETZCNT), N(SETVAL), N(SETALL), N(SEM_STAT), N(SEM_INFO),), NULL},
    /* x86-64's, which arm64's headers lack. */
    {"arch_prctl", ALL, LIST({"ARCH_SET_GS", 0x1001}, {"ARCH_SET_FS", 0x1002}, {"ARCH_GET_FS", 0x1003},
     {"ARCH_GET_GS", 0x1004},), NULL},
    {"bpf", ALL, LIST(N(BPF_MAP_CREATE), N(BPF_MAP_LOOKUP_ELEM), N(BPF_MAP_UPDATE_ELEM),
     N(BPF_MAP_DELETE_ELEM), N(BPF_MAP_GET_NEXT_KEY), N(BPF_PROG_LOAD), N(BPF_OBJ_PIN), N(BPF_OBJ_GET),
     N(BPF_PROG_ATTACH), N(BPF_PROG_DETACH), N(BPF_PROG_TEST_RUN), N(BPF_PROG_GET_NEXT_ID),
     N(BPF_MAP_GET_NEXT_ID), N(BPF_PROG_GET_FD_BY_ID), N(BPF_MAP_GET_FD_BY_ID), N(BPF_OBJ_GET_INFO_BY_FD),
     N(BPF_PROG_QUERY), N(BPF_RAW_TRACEPOINT_OPEN), N(BPF_BTF_LOAD), N(BPF_MAP_FREEZE),
     N(BPF_LINK_CREATE),), NULL},
    {"notify_mask", 0, NULL, LIST(N(FAN_ACCESS), N(FAN_MODIFY), N(FAN_ATTRIB), N(FAN_CLOSE_WRITE),
     N(FAN_CLOSE_NOWRITE), N(FAN_OPEN), N(FAN_MOVED_FROM), N(FAN_MOVED_TO), N(FAN_CREATE), N(FAN_DELETE),
     N(FAN_OPEN_EXEC), N(FAN_OPEN_PERM), N(FAN_ACCESS_PERM), N(FAN_EVENT_ON_CHILD), N(FAN_ONDIR),)},
    {"ioprio_who", ALL, LIST(N(IOPRIO_WHO_PROCESS), N(IOPRIO_WHO_PGRP), N(IOPRIO_WHO_USER),), NULL},
    {"ioprio_class", ALL, LIST(N(IOPRIO_CLASS_NONE), N(IOPRIO_CLASS_RT), N(IOPRIO_CLASS_BE),
     N(IOPRIO_CLASS_IDLE),), NULL},
    {"socket_call", ALL, LIST(N(SYS_SOCKET), N(SYS_BIND), N(SYS_CONNECT), N(SYS_LISTEN), N(SYS_ACCEPT),
     N(SYS_GETSOCKNAME), N(SYS_GETPEERNAME), N(SYS_SOCKETPAIR), N(SYS_SEND), N(SYS_RECV), N(SYS_SENDTO),
     N(SYS_RECVFROM), N(SYS_SHUTDOWN), N(SYS_SETSOCKOPT), N(SYS_GETSOCKOPT), N(SYS_SENDMSG), N(SYS_RECVMSG),
     N(SYS_ACCEPT4), N(SYS_RECVMMSG), N(SYS_SENDMMSG),), NULL},
    {"ipc_call", 0xffff, LIST(N(SEMOP), N(SEMGET), N(SEMCTL), N(SEMTIMEDOP), N(MSGSND), N(MSGRCV), N(MSGGET),
     N(MSGCTL), N(SHMAT), N(SHMDT), N(SHMGET), N(SHMCTL),), NULL},
    {"kcmp", ALL, LIST(N(KCMP_FILE), N(KCMP_VM), N(KCMP_FILES), N(KCMP_FS), N(KCMP_SIGHAND), N(KCMP_IO),
     N(KCMP_SYSVSEM), N(KCMP_EPOLL_TFD),), NULL},
    {"mempolicy", 0xff, LIST(N(MPOL_DEFAULT), N(MPOL_PREFERRED), N(MPOL_BIND), N(MPOL_INTERLEAVE),
     N(MPOL_LOCAL), NEW(MPOL_PREFERRED_MANY, 5),), LIST(N(MPOL_F_STATIC_NODES), N(MPOL_F_RELATIVE_NODES),
     NEW(MPOL_F_NUMA_BALANCING, 1 << 13),)},
    {"membarrier", ALL, LIST(N(MEMBARRIER_CMD_QUERY), N(MEMBARRIER_CMD_GLOBAL),
     N(MEMBARRIER_CMD_GLOBAL_EXPEDITED), N(MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED),
     N(MEMBARRIER_CMD_PRIVATE_EXPEDITED), N(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED),), NULL},
    {"pkey_flags", 0, NULL, LIST(N(PKEY_DISABLE_ACCESS), N(PKEY_DISABLE_WRITE),)},
    {"quota_command", ALL, LIST(N(Q_SYNC), N(Q_QUOTAON), N(Q_QUOTAOFF), N(Q_GETFMT), N(Q_GETINFO),
     N(Q_SETINFO), N(Q_GETQUOTA), N(Q_SETQUOTA), N(Q_GETNEXTQUOTA),), NULL},
    {"quota_type", ALL, LIST(N(USRQUOTA), N(GRPQUOTA), N(PRJQUOTA),), NULL},
    {"seccomp", ALL, LIST(N(SECCOMP_SET_MODE_STRICT), N(SECCOMP_SET_MODE_FILTER), N(SECCOMP_GET_ACTION_AVAIL),
     N(SECCOMP_GET_NOTIF_SIZES),), NULL},
};
/* clang-format on */

void pt_sink_text(struct pt_sink *sink, const char *text)
{
    pt_sink_write(sink, text, pt_string_length(text));
}

void pt_sink_number(struct pt_sink *sink, const char *format, pt_s64 number)
{
    pt_format(sink, format, &(struct pt_argument)PT_NUMBER_ARGUMENT(number), 1);
}

static const struct kind *find_kind(const char *name)
{
    for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++)
        if (pt_string_compare(kind->name, name) == 0)
            return kind;
    return NULL;
}

static const char *name_of(const struct constant *constants, s64 value)
{
    for (; constants && constants->name; constants++)
        if (constants->value == value)
            return constants->name;
    return NULL;
}

bool pt_constants_write(struct pt_sink *sink, const char *kind_name, pt_s64 value)
{
    const struct kind *kind = find_kind(kind_name);
    const u64 start = sink->length;
    const char *name;
    s64 rest;

    if (!kind)
        return false;
    rest = value & ~kind->field;
    name = name_of(kind->values, value & kind->field) ?: value ? NULL : name_of(kind->flags, 0);
    if (name)
        pt_sink_text(sink, name);
    else if (!value || rest != value)
        pt_sink_number(sink, "%d", value & kind->field);

    for (const struct constant *flag = kind->flags; flag && flag->name; flag++) {
        if (flag->value && (rest & flag->value) == flag->value) {
            pt_sink_fill(sink, '|', sink->length > start);
            pt_sink_text(sink, flag->name);
            rest &= ~flag->value;
        }
    }
    if (rest)
        pt_sink_number(sink, sink->length > start ? "|%#x" : "%#x", rest);
    return true;
}

pt_s64 pt_constant_value(const char *kind_name, const char *name)
{
    const struct kind *kind = find_kind(kind_name);

    for (const struct constant *each = kind ? kind->values : NULL; each && each->name; each++)
        if (pt_string_compare(each->name, name) == 0)
            return each->value;
    return -1;
}
