// SPDX-License-Identifier: GPL-2.0-only
#include "guests/apt.h"

#include "base/cache.h"
#include "base/process.h"
#include "base/tree.h"
#include "target/arch.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FRESH_SECONDS = 10 * 60
};

/* The system's hooks act on the system's lists and archives, which are not the ones updated here. */
static const char no_hooks[] = "#clear APT::Update::Pre-Invoke;\n"
                               "#clear APT::Update::Post-Invoke;\n"
                               "#clear APT::Update::Post-Invoke-Success;\n";

static const char *const *apt_command(struct apt *apt, const char *program, const char *const words[])
{
    string_vec argv = {0};
    argv_add(&apt->arena, &argv, ARGV("env", "LC_ALL=C", program));
    argv_add(&apt->arena, &argv, argv_finish(&apt->arena, &apt->options));
    argv_add(&apt->arena, &argv, words);
    return argv_finish(&apt->arena, &argv);
}

/* On a terminal, apt shows its own progress. */
static struct error *apt_get(struct apt *apt, const char *folder, const char *const words[])
{
    struct job job;
    TRY(job_start(&(struct process_spec){.argv = apt_command(apt, "apt-get", words),
                                         .folder = folder,
                                         .output = isatty(STDERR_FILENO) ? STDERR_FILENO : 0},
                  &job));
    job.name = "apt-get";
    return job_finish(&job, NULL);
}

struct error *apt_explain(struct error *error)
{
    return error_hint(error, "the guests need the network and Debian 12's apt sources, with its security "
                             "updates; elsewhere, boot a kernel of your own with --vm -r BUILD_TREE");
}

static struct error *update(struct apt *apt, const char *folder)
{
    struct stat status;
    const char *stamp = arena_printf(&apt->arena, "%s/updated", folder);
    if (stat(stamp, &status) == 0 && time(NULL) - status.st_mtime < FRESH_SECONDS)
        return NULL;
    notice("reading the package lists");
    struct error *error = apt_get(apt, NULL, ARGV("update", "-oAPT::Update::Error-Mode=any"));
    if (!error)
        return file_replace(stamp, "", 0);
    /* One broken source does not matter if the others have the packages. */
    notice("warning: %s", error->message);
    error_free(error);
    return NULL;
}

/* Each line of `known` is "URI SUITE". Security updates are left out: an old release's are being deleted. */
static void list_sources(char *known, const char *codename, struct strbuf *sources)
{
    for (char *line; (line = strsep(&known, "\n"));) {
        const char *uri = strsep(&line, " ");
        if (!line || (strcmp(line, "bookworm") != 0 && strcmp(line, codename) != 0))
            continue;
        AUTO_FREE char *source = xasprintf(
            "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n", uri, codename);
        if (!strstr(strbuf_text(sources), source))
            strbuf_puts(sources, source);
    }
}

static struct error *use_release(struct apt *apt, const char *codename, const char *folder)
{
    AUTO_STRBUF struct strbuf known = {0}, sources = {0};
    TRY(process_read(&(struct process_spec){.argv = ARGV("apt-get", "indextargets", "--no-release-info",
                                                         "--format", "$(REPO_URI) $(RELEASE)")},
                     &known));
    list_sources(known.data, codename, &sources);
    const char *path = arena_printf(&apt->arena, "%s/sources.list", folder);
    argv_add(&apt->arena, &apt->options,
             ARGV(arena_printf(&apt->arena, "-oDir::Etc::SourceList=%s", path), "-oDir::Etc::SourceParts=-"));
    return file_replace(path, strbuf_text(&sources), sources.length);
}

struct error *apt_open(const char *debian_arch, const char *codename, struct apt *apt)
{
    struct arena *arena = &apt->arena;
    const struct arch *host = arch_of_host();
    if (!host || !program_find(arena, "apt-get") || !program_find(arena, "dpkg-deb"))
        return apt_explain(error_new("this machine has no apt to fetch a guest with"));

    const char *lists = NULL;
    TRY(cache_folder(arena, "apt", &lists));
    const char *folder =
        arena_printf(arena, "%s/%s%s%s", lists, codename ?: "", codename ? "-" : "", debian_arch);
    TRY(cache_lock(folder, &apt->lock));
    TRY(folder_create(arena_printf(arena, "%s/lists/partial", folder)));
    const char *config = arena_printf(arena, "%s/apt.conf", folder);
    TRY(file_replace(config, no_hooks, strlen(no_hooks)));
    argv_add(arena, &apt->options,
             ARGV("-c", config, arena_printf(arena, "-oDir::State::lists=%s/lists", folder),
                  arena_printf(arena, "-oDir::Cache=%s", folder), "-oDir::Cache::pkgcache=pkgcache.bin",
                  "-oDir::State::status=/dev/null", "-oAcquire::Languages=none", "-oAcquire::Retries=3",
                  arena_printf(arena, "-oAPT::Architecture=%s", debian_arch),
                  arena_printf(arena, "-oAPT::Architectures=%s,%s", debian_arch, host->debian)));
    if (codename)
        TRY(use_release(apt, codename, folder));
    return update(apt, folder);
}

void apt_close(struct apt *apt)
{
    if (apt->lock > 0)
        close(apt->lock);
    arena_free(&apt->arena);
}

void apt_dependencies(struct apt *apt, const char *package, const char *prefix, string_vec *names)
{
    static const char field[] = "Depends: ";
    AUTO_STRBUF struct strbuf listing = {0};
    const char *const *argv = apt_command(apt, "apt-cache", ARGV("show", package));
    error_free(process_read(&(struct process_spec){.argv = argv}, &listing));
    char *lines = listing.data;
    for (char *line; (line = strsep(&lines, "\n"));) {
        if (strncmp(line, field, strlen(field)) != 0)
            continue;
        for (const char *word; (word = strsep(&line, " ,:"));) {
            if (strncmp(word, prefix, strlen(prefix)) == 0)
                VEC_PUSH_IN(&apt->arena, names, arena_strdup(&apt->arena, word));
        }
    }
}

struct error *apt_unpack(struct apt *apt, const char *package, const char *folder)
{
    notice("fetching %s", package);
    const char *downloads = arena_printf(&apt->arena, "%s/downloads", folder);
    TRY(folder_create(downloads));
    struct error *error = apt_get(apt, downloads, ARGV("download", package));
    if (error)
        return apt_explain(error_wrap(error, "cannot fetch %s", package));

    string_vec files = {0};
    TRY(folder_list(&apt->arena, downloads, &files));
    VEC_EACH(file, &files)
        TRY(process_run(
            &(struct process_spec){.argv = ARGV("dpkg-deb", "-x", *file, folder), .folder = downloads}));
    folder_remove(downloads);
    return NULL;
}
