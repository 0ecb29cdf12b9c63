// SPDX-License-Identifier: GPL-2.0-only
/* The lexer, preprocessor, parser and printer. They need no library, so this tries many more inputs. */
#include "syntax/syntax.h"
#include "fuzz/fuzz.h"
#include "syntax/printer.h"

static const char *kernel_fact(void *data, const char *name)
{
    (void)data;
    return name[0] == 'C' ? "y" : name[0] == 'a' ? "arm64" : "6.12.0";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_STRBUF struct strbuf text = {0};
    struct diagnostics diags = {.arena = &arena};
    struct syntax_context context = {&arena, &diags, .kernel_fact = kernel_fact};
    VEC_PUSH_IN(&arena, &context.arguments, "12");
    VEC_PUSH_IN(&arena, &context.arguments, "a \"word\"");
    const struct script *script =
        parse_script(&context, source_new(&arena, "<input>", (const char *)data, size));
    if (script)
        print_script(&text, script);
    diag_flush(&diags, &text);
    return 0;
}
