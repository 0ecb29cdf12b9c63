// SPDX-License-Identifier: GPL-2.0-only
#include "base/loading.h"

#include "base/file.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OR_A_GUEST "use --vm to run the script in a QEMU guest"
#define KPROBES_SWITCH "/sys/kernel/debug/kprobes/enabled"

/* "" if it cannot be read. */
static const char *read_setting(struct arena *arena, const char *root, const char *path)
{
    return file_read_value(arena, arena_printf(arena, "%s%s", root, path)) ?: "";
}

static bool setting_is(const char *root, const char *path, const char *value)
{
    AUTO_ARENA struct arena arena = {0};
    return strcmp(read_setting(&arena, root, path), value) == 0;
}

/* The variable is four bytes of attributes and one of value. */
static bool has_secure_boot(const char *root)
{
    AUTO_STRBUF struct strbuf variable = {0};
    AUTO_FREE char *path =
        xasprintf("%s/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", root);
    error_free(file_read(path, 16, &variable));
    return variable.length == 5 && variable.data[4] == 1;
}

const char *loading_signature_cause(const char *root)
{
    AUTO_ARENA struct arena arena = {0};
    const char *lockdown = read_setting(&arena, root, "/sys/kernel/security/lockdown");
    if (*lockdown && !strstr(lockdown, "[none]"))
        return has_secure_boot(root) ? "Secure Boot has put it in lockdown" : "it is in lockdown";
    return setting_is(root, "/sys/module/module/parameters/sig_enforce", "Y") ? "module.sig_enforce is set"
                                                                              : NULL;
}

struct error *loading_check_unsigned(const char *root)
{
    const char *cause = loading_signature_cause(root);
    if (!cause)
        return NULL;
    return error_hint(error_new("this kernel loads only signed modules, because %s", cause),
                      "make a key, enrol it, reboot, and give pmtap --sign-key mok.key --sign-cert mok.der:\n"
                      "  openssl req -new -x509 -nodes -subj /CN=pmtap -days 3650 -keyout mok.key -outform "
                      "DER -out mok.der\n"
                      "  sudo mokutil --import mok.der\n"
                      "or " OR_A_GUEST);
}

struct error *loading_check_modules(const char *root)
{
    AUTO_FREE char *modules = xasprintf("%s/proc/modules", root);
    if (!file_exists(modules))
        return error_hint(error_new("this kernel cannot load modules: it lacks CONFIG_MODULES"),
                          "boot your distribution's own kernel, or " OR_A_GUEST);
    if (setting_is(root, "/proc/sys/kernel/modules_disabled", "1"))
        return error_hint(error_new("this kernel cannot load modules: kernel.modules_disabled is set"),
                          "only a reboot without that setting clears it (grep -r modules_disabled /etc "
                          "finds where it is set); or " OR_A_GUEST);
    return NULL;
}

struct error *loading_check_privilege(bool privileged)
{
    if (privileged)
        return NULL;
    return error_hint(error_new("only root can load modules (CAP_SYS_MODULE is missing)"),
                      "run it with sudo, or " OR_A_GUEST);
}

/* The kernel then registers a kprobe without complaint, and never fires it. */
struct error *loading_check_kprobes(const char *root)
{
    if (!setting_is(root, KPROBES_SWITCH, "0"))
        return NULL;
    return error_hint(error_new("kprobes are switched off, so no function probe would fire"),
                      "echo 1 | sudo tee " KPROBES_SWITCH);
}

struct error *loading_check(const char *root, const struct loader *loader)
{
    TRY(loading_check_modules(root));
    /* Before the signature, since only root can read a key that may be there. */
    TRY(loading_check_privilege(loader->privileged));
    if (!loader->signs)
        TRY(loading_check_unsigned(root));
    return loading_check_kprobes(root);
}

bool process_may_load_modules(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capget, &header, sets) == 0 &&
           sets[CAP_TO_INDEX(CAP_SYS_MODULE)].effective & CAP_TO_MASK(CAP_SYS_MODULE);
}
