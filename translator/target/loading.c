// SPDX-License-Identifier: GPL-2.0-only
#include "target/loading.h"

#include "base/file.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OR_A_GUEST "use --vm to run the script in a QEMU guest"

static const char *read_setting(struct target *target, const char *path)
{
    const char *value =
        file_read_value(&target->arena, arena_printf(&target->arena, "%s%s", target->root, path));
    return value ? value : "";
}

/* The variable is four bytes of attributes and one of value. */
static bool has_secure_boot(struct target *target)
{
    AUTO_STRBUF struct strbuf variable = {0};
    AUTO_FREE char *path = xasprintf(
        "%s/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", target->root);
    error_free(file_read(path, 16, &variable));
    return variable.length == 5 && variable.data[4] == 1;
}

static struct error *check_signatures(struct target *target)
{
    const char *lockdown = read_setting(target, "/sys/kernel/security/lockdown");
    bool locked = *lockdown && !strstr(lockdown, "[none]");
    if (!locked && strcmp(read_setting(target, "/sys/module/module/parameters/sig_enforce"), "Y") != 0)
        return NULL;
    const char *cause = !locked                   ? "module.sig_enforce is set"
                        : has_secure_boot(target) ? "Secure Boot has put it in lockdown"
                                                  : "it is in lockdown";
    return error_hint(error_new("this kernel loads only signed modules, because %s", cause),
                      "enrol a key (mokutil --import CERT, then reboot) and give it with --sign-key and "
                      "--sign-cert, or " OR_A_GUEST);
}

struct error *target_check_loading(struct target *target, const struct loader *loader)
{
    if (!file_exists(arena_printf(&target->arena, "%s/proc/modules", target->root)))
        return error_hint(
            error_new("this kernel (%s) cannot load modules: it lacks CONFIG_MODULES", target->release),
            OR_A_GUEST);
    if (strcmp(read_setting(target, "/proc/sys/kernel/modules_disabled"), "1") == 0)
        return error_hint(error_new("this kernel cannot load modules: kernel.modules_disabled is set"),
                          "only a reboot without that setting clears it; or " OR_A_GUEST);
    if (!loader->signs)
        TRY(check_signatures(target));
    if (!loader->privileged)
        return error_hint(error_new("only root can load modules (CAP_SYS_MODULE is missing)"),
                          "run pmtap with sudo, or " OR_A_GUEST);
    return NULL;
}

bool process_may_load_modules(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capget, &header, sets) == 0 &&
           sets[CAP_TO_INDEX(CAP_SYS_MODULE)].effective & CAP_TO_MASK(CAP_SYS_MODULE);
}
