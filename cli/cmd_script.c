// SPDX-License-Identifier: GPL-2.0-only
/* pmtap FILE, -, -e, -l and -L: finds the script and its arguments. */
#include "base/file.h"
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/passes.h"
#include "syntax/limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define UNNAMED "<input>"

static struct error *read_script(const char *path, struct strbuf *text)
{
    struct error *error = strcmp(path, "-") == 0
                              ? file_read_fd(STDIN_FILENO, "the script", MAX_SCRIPT_BYTES, text)
                              : file_read(path, MAX_SCRIPT_BYTES, text);
    if (!error || error->code != EFBIG)
        return error;
    error_free(error);
    return error_new("the script is over the limit of %d MiB", MAX_SCRIPT_BYTES >> 20);
}

static int run_file(const struct options *options, const char *path, struct script_text script)
{
    AUTO_STRBUF struct strbuf text = {0};
    struct error *error = read_script(path, &text);
    if (error)
        return error_report(error);
    script.name = strcmp(path, "-") == 0 ? UNNAMED : path;
    script.text = strbuf_text(&text);
    script.length = text.length;
    return passes_run(options, &script, NULL);
}

int cmd_script(const struct options *options)
{
    AUTO_ARENA struct arena arena = {0};
    const char *points = options->list ? options->list : options->list_vars;
    struct script_text script = {UNNAMED, points ? points : options->script, .is_point_list = points != NULL};
    VEC_EACH(operand, &options->operands)
        VEC_PUSH_IN(&arena, &script.arguments, *operand);
    VEC_EACH(operand, &options->trailing)
        VEC_PUSH_IN(&arena, &script.arguments, *operand);

    if (script.text) {
        script.length = strlen(script.text);
        return passes_run(options, &script, NULL);
    }
    const char *path;
    if (options->example) {
        const char *name = options->example;
        if (!*name && !script.arguments.count)
            return error_report(examples_list(&arena));
        if (!*name) {
            name = *script.arguments.items++;
            script.arguments.count--;
        }
        struct error *error = examples_find(&arena, name, &path);
        return error ? error_report(error) : run_file(options, path, script);
    }
    if (!script.arguments.count)
        return usage_report(error_new("no script was given: name a FILE, or use -e SCRIPT"));
    path = *script.arguments.items++;
    script.arguments.count--;
    return run_file(options, path, script);
}
