// SPDX-License-Identifier: GPL-2.0-only
/* "build-c [OPTION...] FILE.c" is pass 4 of pmtap alone, so that a test can choose the C. */
#include "base/file.h"
#include "cli/machine.h"
#include "cli/usage.h"

static struct error *build(const struct options *options)
{
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_MACHINE struct machine *machine = NULL;
    const char *path = NULL;
    TRY(file_read(options->operands.items[0], 1 << 20, &text));
    TRY(machine_open(options, &machine));
    TRY(machine_check(machine));
    TRY(machine_build_module(machine, strbuf_text(&text), NULL, &path));
    puts(path);
    return NULL;
}

int main(int argc, char *argv[])
{
    CLEANUP(options_free) struct options options = {0};
    struct error *error = options_parse(FOR_PMTAP, argv + (argc > 0), &options);
    if (!error && options.operands.count != 1)
        error = error_new("give one C file");
    return error ? usage_report(error) : error_report(build(&options));
}
