// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debuginfo.h"

#include "base/file.h"
#include "base/table.h"
#include "debuginfo/code.h"
#include "debuginfo/dwarf_open.h"
#include "debuginfo/files.h"
#include "target/packages.h"
#include "target/programs.h"

#include <string.h>

struct described_module {
    bool tried_btf;
    struct type_source *btf, *own_types; /* see debuginfo_add_types */
    bool tried_dwarf[DWARF_NEEDED + 1];
    struct dwarf_file *dwarf[DWARF_NEEDED + 1];
};

struct debuginfo {
    struct arena *arena;
    struct target *target;
    bool uses_dwarf;
    struct table modules; /* "" is vmlinux */
    VEC(struct type_source *) opened;
    struct error *failure;
};

struct debuginfo *debuginfo_create(struct arena *arena, struct target *target, bool uses_dwarf)
{
    struct debuginfo *info = ARENA_NEW(arena, struct debuginfo);
    *info = (struct debuginfo){arena, target, .uses_dwarf = uses_dwarf};
    return info;
}

void debuginfo_destroy(struct debuginfo *info)
{
    while (info && info->opened.count) {
        struct type_source *type_source = info->opened.items[--info->opened.count];
        type_source->close(type_source);
    }
}

struct error *debuginfo_take_failure(struct debuginfo *info)
{
    return TAKE(info->failure);
}

static struct described_module *module_named(struct debuginfo *info, const char *name)
{
    struct described_module *module = table_get(&info->modules, name ? name : "");
    if (!module) {
        module = ARENA_NEW(info->arena, struct described_module);
        table_set(info->arena, &info->modules, arena_strdup(info->arena, name ? name : ""), module);
    }
    return module;
}

/* Where a kernel that does not run, or a module that is not loaded, has its BTF. */
static const char *btf_on_disk(struct debuginfo *info, const char *module)
{
    struct target *target = info->target;
    if (module)
        return target_module_presence(target, module) == MODULE_INSTALLED ? target_module_file(target, module)
                                                                          : NULL;
    return target->build_tree ? arena_printf(info->arena, "%s/vmlinux", target->build_tree) : NULL;
}

static struct type_source *btf_of(struct debuginfo *info, const char *name)
{
    struct described_module *module = module_named(info, name);
    if (module->tried_btf || module_is_program(name))
        return module->btf;
    module->tried_btf = true;
    struct type_source *base = name ? btf_of(info, NULL) : NULL;
    const char *path =
        arena_printf(info->arena, "%s/sys/kernel/btf/%s", info->target->root, name ? name : "vmlinux");
    if (!file_exists(path))
        path = btf_on_disk(info, name);
    if (path && (base || !name))
        module->btf = btf_open(info->arena, path, name ? arena_strdup(info->arena, name) : NULL, base);
    if (module->btf)
        VEC_PUSH_IN(info->arena, &info->opened, module->btf);
    return module->btf;
}

static struct dwarf_file *open_dwarf(struct debuginfo *info, const char *module, const char *path)
{
    struct dwarf_file *file = NULL;
    if (path && !info->failure)
        info->failure = dwarf_file_open(info->arena, path, module ? arena_strdup(info->arena, module) : NULL,
                                        info->target->arch, &file);
    if (file)
        VEC_PUSH_IN(info->arena, &info->opened, dwarf_file_type_source(file));
    return file;
}

/* A file that was downloaded is never used unasked, so what one probe covers does not depend on another. */
struct dwarf_file *debuginfo_dwarf(struct debuginfo *info, const char *name, enum dwarf_need need)
{
    struct described_module *module = module_named(info, name);
    if (!info->uses_dwarf || module->tried_dwarf[need])
        return module->dwarf[need];
    module->tried_dwarf[need] = true;
    if (need == DWARF_IF_INSTALLED)
        return module->dwarf[need] =
                   open_dwarf(info, name, debug_file_installed(info->arena, info->target, name));
    return module->dwarf[need] =
               debuginfo_dwarf(info, name, DWARF_IF_INSTALLED)
                   ?: open_dwarf(info, name, debug_file_downloaded(info->arena, info->target, name));
}

void debuginfo_add_types(struct debuginfo *info, const char *name, const char *path)
{
    struct described_module *module = module_named(info, name);
    module->tried_btf = true;
    module->own_types = dwarf_file_type_source(open_dwarf(info, name, path));
}

static struct type_source *dwarf_of(struct debuginfo *info, const char *module)
{
    return module_named(info, module)->own_types
               ?: dwarf_file_type_source(debuginfo_dwarf(info, module, DWARF_NEEDED));
}

static bool same_prototype(const struct ctype *a, const struct ctype *b)
{
    const cmember_vec *first = ctype_members(a), *second = ctype_members(b);
    for (size_t i = 0; i < first->count && first->count == second->count; i++) {
        const struct cmember *x = &first->items[i], *y = &second->items[i];
        if (!ctype_same(x->type, y->type) || (x->name && y->name && strcmp(x->name, y->name) != 0))
            return false;
    }
    return first->count == second->count;
}

static bool lacks_names(const struct ctype *type)
{
    return type->kind == CTYPE_FUNCTION && ctype_members(type)->count && !ctype_members(type)->items[0].name;
}

static int64_t enumerator_value(const struct ctype *type, const char *name)
{
    VEC_EACH(member, ctype_members(type))
        if (member->name && strcmp(member->name, name) == 0)
            return member->value;
    return 0;
}

static bool agree(enum name_space space, const struct lookup *a, const struct lookup *b)
{
    if (space == NAMES_OF_ENUMERATORS)
        return a->value == b->value;
    return ctype_same(a->type, b->type) && (space != NAMES_OF_FUNCTIONS || same_prototype(a->type, b->type));
}

/* `kind` is CTYPE_VOID for any. */
static struct lookup choose(const named_vec *found, enum name_space space, const char *name,
                            enum ctype_kind kind)
{
    struct lookup chosen = {0};
    VEC_EACH(each, found) {
        if (kind && each->type->kind != kind)
            continue;
        struct lookup this = {each->type, .is_per_cpu = each->is_per_cpu};
        if (space == NAMES_OF_ENUMERATORS)
            this.value = enumerator_value(each->type, name);
        if (chosen.type && !agree(space, &chosen, &this))
            return (struct lookup){.is_ambiguous = true};
        if (!chosen.type || lacks_names(chosen.type))
            chosen = this;
    }
    return chosen;
}

static struct lookup find_in(struct type_source *type_source, enum name_space space, const char *name,
                             enum ctype_kind kind)
{
    static const enum ctype_kind by_preference[] = {CTYPE_TYPEDEF, CTYPE_STRUCT, CTYPE_UNION, CTYPE_VOID};
    AUTO_VEC named_vec found = {0};
    if (type_source)
        type_source->find(type_source, space, name, &found);
    if (kind || space != NAMES_OF_TYPES)
        return choose(&found, space, name, kind);
    struct lookup chosen = {0};
    for (size_t i = 0; i < COUNT_OF(by_preference) && !chosen.type && !chosen.is_ambiguous; i++)
        chosen = choose(&found, space, name, by_preference[i]);
    return chosen;
}

const struct ctype *debuginfo_btf_function(struct debuginfo *info, const char *module, const char *name)
{
    return find_in(btf_of(info, module), NAMES_OF_FUNCTIONS, name, CTYPE_FUNCTION).type;
}

static struct lookup find(struct debuginfo *info, const char *module, enum name_space space, const char *name,
                          enum ctype_kind kind)
{
    /* A module's BTF leaves out the types that vmlinux's has. */
    bool is_shared =
        module && !module_is_program(module) && (space == NAMES_OF_TYPES || space == NAMES_OF_ENUMERATORS);
    const struct {
        struct type_source *(*open)(struct debuginfo *info, const char *module);
        const char *module;
        bool applies;
    } order[] = {{btf_of, module, true},
                 {btf_of, NULL, is_shared && btf_of(info, module)},
                 {dwarf_of, module, true},
                 {btf_of, NULL, is_shared},
                 {dwarf_of, NULL, is_shared}};
    struct lookup chosen = {0};
    for (size_t i = 0; i < COUNT_OF(order) && !chosen.type && !chosen.is_ambiguous; i++)
        if (order[i].applies)
            chosen = find_in(order[i].open(info, order[i].module), space, name, kind);
    return chosen;
}

/* Compilers spell an integer type one way, and people several. */
static const char *usual_spelling(const char *name)
{
    static const char *const spellings[][2] = {
        {"short", "short int"},
        {"unsigned short", "short unsigned int"},
        {"unsigned", "unsigned int"},
        {"long", "long int"},
        {"unsigned long", "long unsigned int"},
        {"long long", "long long int"},
        {"unsigned long long", "long long unsigned int"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spellings[i][0], name) == 0)
            return spellings[i][1];
    return NULL;
}

static struct lookup find_type(struct debuginfo *info, const char *module, const char *written)
{
    static const struct {
        const char *tag;
        enum ctype_kind kind;
    } tags[] = {{"struct ", CTYPE_STRUCT}, {"union ", CTYPE_UNION}, {"enum ", CTYPE_ENUM}};
    size_t length = strlen(written), stars = 0;
    for (; length && strchr(" *", written[length - 1]); length--)
        stars += written[length - 1] == '*';
    const char *name = arena_strndup(info->arena, written, length);
    enum ctype_kind kind = CTYPE_VOID;
    for (size_t i = 0; i < COUNT_OF(tags) && !kind; i++) {
        if (strncmp(name, tags[i].tag, strlen(tags[i].tag)) == 0) {
            name += strlen(tags[i].tag);
            kind = tags[i].kind;
        }
    }
    struct lookup found = {.type = strcmp(name, "void") == 0 ? &ctype_void : NULL};
    if (!found.type && usual_spelling(name))
        found = find(info, module, NAMES_OF_TYPES, usual_spelling(name), kind);
    if (!found.type)
        found = find(info, module, NAMES_OF_TYPES, name, kind);
    if (stars > CTYPE_MOST_DEPTH)
        return (struct lookup){0};
    while (found.type && stars--)
        found.type = ctype_pointer_to(info->arena, found.type);
    return found;
}

struct lookup debuginfo_find(struct debuginfo *info, const char *module, enum name_space space,
                             const char *name)
{
    return space == NAMES_OF_TYPES ? find_type(info, module, name)
                                   : find(info, module, space, name, CTYPE_VOID);
}

static void offer(void *speller, const char *name)
{
    speller_consider(speller, name);
}

void debuginfo_offer_types(struct debuginfo *info, const char *module, struct speller *speller)
{
    struct type_source *type_source = btf_of(info, module) ?: dwarf_of(info, module);
    if (type_source)
        type_source->each_type_name(type_source, offer, speller);
}

const struct ctype *debuginfo_complete(struct debuginfo *info, const struct ctype *type)
{
    type = ctype_plain(type);
    if (!type->is_declaration || !type->name)
        return type;
    const struct ctype *whole = find(info, type->source->module, NAMES_OF_TYPES, type->name, type->kind).type;
    return whole ? whole : type;
}

bool debuginfo_describes(struct debuginfo *info, const char *module)
{
    return btf_of(info, module) || dwarf_of(info, module);
}

const char *debuginfo_dwarf_advice(struct debuginfo *info, const char *module)
{
    const char *release = info->target->release;
    if (!info->uses_dwarf)
        return "leave out --no-dwarf";
    if (module_is_program(module))
        return "compile it with -g, install its debug package, or set DEBUGINFOD_URLS";
    const char *own = module ? "; a module of your own needs -g" : "";
    if (info->target->emulated)
        return arena_printf(info->arena, "'pmtap vm fetch --debuginfo GUEST' gets linux-image-%s-dbg%s",
                            release, own);
    return arena_printf(info->arena, "%s, or set DEBUGINFOD_URLS%s",
                        package_command(info->arena, "", PACKAGE_DEBUG_FILES, release), own);
}
