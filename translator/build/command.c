// SPDX-License-Identifier: GPL-2.0-only
#include "build/command.h"

#include "base/tree.h"

#include <string.h>

/* Takes the shell's quotes off one word, and returns what follows it. */
static const char *take_word(const char *text, struct strbuf *word)
{
    for (char quote = 0; *text && (quote || !strchr(" \t\n;", *text)); text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '\'' || *text == '"'))
            quote = *text;
        else if (text[1] && ((*text == '\\' && quote != '\'') || (*text == '$' && text[1] == '$')))
            strbuf_putc(word, *++text);
        else
            strbuf_putc(word, *text);
    }
    return text;
}

/* Splits up to a ';' or the end of the line, and returns what follows a ';', or NULL. */
static const char *take_command(struct arena *arena, const char *text, string_vec *words)
{
    for (;;) {
        text += strspn(text, " \t");
        if (!*text || *text == '\n' || *text == ';')
            return *text == ';' ? text + 1 : NULL;
        AUTO_STRBUF struct strbuf word = {0};
        text = take_word(text, &word);
        VEC_PUSH_IN(arena, words, arena_strdup(arena, strbuf_text(&word)));
    }
}

/* The first line is "cmd_PRODUCT := COMMAND", with "savedcmd_" in newer kernels. */
struct error *saved_command_read(struct arena *arena, const char *folder, const char *file,
                                 struct saved_command *command)
{
    const char *name = basename(file);
    const char *path = arena_printf(arena, "%s/%.*s.%s.cmd", folder, (int)(name - file), file, name);
    AUTO_STRBUF struct strbuf text = {0};
    TRY(file_read(path, 1 << 24, &text));
    const char *variable = strstr(strbuf_text(&text), "cmd_");
    const char *assignment = variable ? strstr(variable, " := ") : NULL;
    if (!assignment)
        return error_new("%s holds no command", path);
    variable += strlen("cmd_");
    *command =
        (struct saved_command){.product = arena_strndup(arena, variable, (size_t)(assignment - variable))};

    const char *rest = take_command(arena, assignment + strlen(" := "), &command->words);
    while (rest) {
        string_vec next = {0};
        rest = take_command(arena, rest, &next);
        if (next.count && has_suffix(next.items[0], "objtool"))
            command->objtool = next;
    }
    return command->words.count ? NULL : error_new("%s holds no command", path);
}
