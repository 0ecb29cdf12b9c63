// SPDX-License-Identifier: GPL-2.0-only
#include "cli/top_screen.h"

#include "base/process.h"
#include "results/merge.h"
#include "results/selection.h"
#include "results/text.h"

#include <curses.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADING_LINES = 3, /* the title, and the table's two */
    FOOTER_LINES = 2,
    ESCAPE = 27,
    ESCAPE_DELAY_MS = 50,
};

static const char *const sort_columns[] = {"total", "self", "calls", "mean", "p99", "max", "ipc", "name"};

struct top_screen {
    SCREEN *terminal;
    int lifeline; /* see start_restorer */
    struct selection selection;
    struct strbuf filter;
    bool is_typing, is_paused;
    char *opened; /* the function whose keys are shown, or NULL */
    size_t cursor, first_shown;
    /* The cursor stays with its row as the rows change places. */
    char *under_cursor;
    bool follows_row;
};

static pid_t restorer = -1;

static void restore_and_die(int number)
{
    endwin(); // NOLINT(bugprone-signal-handler,cert-sig30-c): the process is lost anyway, and its terminal
              // need not be
    if (restorer > 0)
        kill(restorer, SIGKILL);
    raise(number);
}

/* No handler sees SIGKILL, so a copy of this process waits for the end of a pipe, and restores the terminal
 * then. */
static void start_restorer(struct top_screen *screen)
{
    int ends[2];
    screen->lifeline = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    restorer = fork();
    if (!restorer) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, NULL);
        close(ends[1]);
        if (read(ends[0], &(char){0}, 1) == 0)
            endwin();
        _exit(0);
    }
    close(ends[0]);
    screen->lifeline = ends[1];
}

static void stop_restorer(const struct top_screen *screen)
{
    if (restorer > 0) {
        kill(restorer, SIGKILL);
        process_wait(restorer);
    }
    cleanup_close(&screen->lifeline);
}

struct error *top_screen_open(const struct selection *selection, struct top_screen **screen)
{
    static const int fatal[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU};
    /* The tables are UTF-8, whatever the locale. */
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    SCREEN *terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return error_new("the terminal '%s' is unknown", getenv("TERM") ?: "");
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = restore_and_die, .sa_flags = SA_RESETHAND},
                  NULL);
    *screen = xcalloc(1, sizeof(**screen));
    **screen = (struct top_screen){terminal, .selection = *selection};
    (*screen)->selection.sort = selection->sort ?: sort_columns[0];
    refresh();
    start_restorer(*screen);
    return NULL;
}

void top_screen_close(struct top_screen *screen)
{
    if (!screen)
        return;
    endwin();
    stop_restorer(screen);
    delscreen(screen->terminal);
    strbuf_free(&screen->filter);
    free(screen->opened);
    free(screen->under_cursor);
    free(screen);
}

bool top_screen_is_paused(const struct top_screen *screen)
{
    return screen->is_paused;
}

/* A function, or the key of an opened one. */
static const char *name_of(struct arena *arena, const struct top_screen *screen,
                           const struct profile_row *row)
{
    return screen->opened ? row_key_text(arena, row) : row_function(arena, row);
}

static struct profile choose_rows(struct arena *arena, const struct top_screen *screen,
                                  const struct profile *profile)
{
    const struct profile all = screen->opened ? *profile : merge_keys(arena, profile);
    struct profile chosen = all;
    chosen.rows = (__typeof__(chosen.rows)){0};
    chosen.paths.count = chosen.log.count = chosen.slowest.count = 0;
    VEC_EACH(row, &all.rows)
        if (screen->opened ? strcmp(row_function(arena, row), screen->opened) == 0
                           : strcasestr(row_function(arena, row), strbuf_text(&screen->filter)) != NULL)
            VEC_PUSH_IN(arena, &chosen.rows, *row);
    return select_rows(arena, &chosen, &(struct view){.selection = screen->selection});
}

static void place_cursor(struct arena *arena, struct top_screen *screen, const struct profile *shown,
                         size_t room)
{
    const size_t count = shown->rows.count;
    for (size_t i = 0; screen->follows_row && screen->under_cursor && i < count; i++)
        if (strcmp(name_of(arena, screen, &shown->rows.items[i]), screen->under_cursor) == 0)
            screen->cursor = i;
    if (screen->cursor >= count)
        screen->cursor = count ? count - 1 : 0;
    screen->follows_row = screen->cursor > 0;
    free(screen->under_cursor);
    screen->under_cursor = count ? xstrdup(name_of(arena, screen, &shown->rows.items[screen->cursor])) : NULL;
    if (screen->first_shown > screen->cursor)
        screen->first_shown = screen->cursor;
    if (screen->first_shown + room <= screen->cursor)
        screen->first_shown = screen->cursor + 1 - room;
}

static void put_line(struct arena *arena, int line, attr_t attributes, const char *text)
{
    mvaddstr(line, 0, text_fit(arena, text_printable(arena, text), (size_t)COLS));
    mvchgat(line, 0, -1, attributes, 0, NULL);
}

static void put_table(struct arena *arena, const struct top_screen *screen, const struct profile *shown,
                      size_t room)
{
    const struct view view = {
        .width = (size_t)COLS, .groups_digits = true, .selection.sort = screen->selection.sort};
    struct grid grid = {.arena = arena, .view = &view, .hides_quietly = true};
    AUTO_STRBUF struct strbuf text = {0};
    table_fill(&grid, shown);
    grid.notes.count = 0;
    grid_print(&grid, &text);
    string_vec lines = {0};
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n")) && rest;)
        VEC_PUSH_IN(arena, &lines, line);
    /* The headings come before the rows, so theirs are negative. */
    long row = (long)shown->rows.count - (long)lines.count;
    VEC_EACH(line, &lines) {
        const long place = row < 0 ? row : row - (long)screen->first_shown;
        if (row < 0 || (place >= 0 && place < (long)room))
            put_line(arena, HEADING_LINES + (int)place,
                     row < 0                       ? A_BOLD
                     : row == (long)screen->cursor ? A_REVERSE
                                                   : A_NORMAL,
                     *line);
        row++;
    }
    if (!shown->rows.count)
        put_line(arena, HEADING_LINES, A_NORMAL,
                 screen->filter.length && !screen->opened
                     ? "No function that matches was called in this interval."
                     : "No call in this interval.");
}

static const char *title_of(struct arena *arena, const struct top_screen *screen,
                            const struct profile *profile, size_t rows)
{
    const char *subject =
        screen->opened          ? arena_printf(arena, "%s by %s", screen->opened, profile->split ?: "key")
        : screen->filter.length ? arena_printf(arena, "functions with '%s'", screen->filter.data)
                                : "functions";
    return arena_printf(arena, "pmtap top: %s (%zu), sorted by %s, %s%s", subject, rows,
                        screen->selection.sort, interval_text(arena, &profile->interval),
                        screen->is_paused ? ", paused" : "");
}

static const char *help_of(struct arena *arena, const struct top_screen *screen,
                           const struct profile *profile)
{
    if (screen->is_typing)
        return arena_printf(arena, "Filter: %s_", strbuf_text(&screen->filter));
    if (screen->opened)
        return "Esc back   s sort   Space pause   q quit";
    return arena_printf(arena, "Up/Down move   Enter by %s   s sort   / filter   Space pause   q quit",
                        profile->split ?: "key");
}

/* The table has columns for the lost calls of the rows that are in sight, and no more. */
static const char *warning_of(struct arena *arena, const struct profile *profile, const char *message)
{
    for (const struct field *field = loss_fields; field->name; field++)
        if (field_count(&profile->losses, field))
            return arena_printf(arena, "Lost so far: %ju (%s). %s",
                                (uintmax_t)field_count(&profile->losses, field), field->name, message);
    return message;
}

void top_screen_draw(struct top_screen *screen, const struct profile *profile, const char *message)
{
    AUTO_ARENA struct arena arena = {0};
    const size_t room =
        LINES > HEADING_LINES + FOOTER_LINES ? (size_t)(LINES - HEADING_LINES - FOOTER_LINES) : 1;
    const struct profile shown = choose_rows(&arena, screen, profile);
    place_cursor(&arena, screen, &shown, room);
    erase();
    put_line(&arena, 0, A_BOLD, title_of(&arena, screen, profile, shown.rows.count));
    put_table(&arena, screen, &shown, room);
    put_line(&arena, LINES - 2, A_DIM, warning_of(&arena, profile, message));
    put_line(&arena, LINES - 1, A_REVERSE, help_of(&arena, screen, profile));
    refresh();
}

static void move_cursor(struct top_screen *screen, long distance)
{
    screen->cursor = distance < -(long)screen->cursor ? 0 : (size_t)((long)screen->cursor + distance);
    screen->follows_row = false;
}

static void step_sort(struct top_screen *screen, size_t step)
{
    size_t at = 0;
    while (at + 1 < COUNT_OF(sort_columns) && strcmp(sort_columns[at], screen->selection.sort) != 0)
        at++;
    screen->selection.sort = sort_columns[(at + step) % COUNT_OF(sort_columns)];
}

static void type_filter(struct top_screen *screen, int key)
{
    if (key == ESCAPE)
        strbuf_free(&screen->filter);
    else if ((key == KEY_BACKSPACE || key == '\b' || key == 0x7f) && screen->filter.length)
        strbuf_truncate(&screen->filter, screen->filter.length - 1);
    else if (key > ' ' && key < 0x7f)
        strbuf_putc(&screen->filter, (char)key);
    screen->is_typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
}

static void open_row(struct top_screen *screen)
{
    if (screen->opened || !screen->under_cursor)
        return;
    screen->opened = TAKE(screen->under_cursor);
    screen->cursor = 0;
}

static void go_back(struct top_screen *screen)
{
    if (!screen->opened) {
        strbuf_free(&screen->filter);
        return;
    }
    free(screen->under_cursor);
    screen->under_cursor = TAKE(screen->opened);
    screen->follows_row = true;
}

static void take_key(struct top_screen *screen, int key)
{
    switch (key) {
    case KEY_UP:
    case 'k':
        return move_cursor(screen, -1);
    case KEY_DOWN:
    case 'j':
        return move_cursor(screen, 1);
    case KEY_PPAGE:
        return move_cursor(screen, HEADING_LINES + FOOTER_LINES - LINES);
    case KEY_NPAGE:
        return move_cursor(screen, LINES - HEADING_LINES - FOOTER_LINES);
    case 's':
    case '>':
        return step_sort(screen, 1);
    case 'S':
    case '<':
        return step_sort(screen, COUNT_OF(sort_columns) - 1);
    case '\n':
    case KEY_ENTER:
    case KEY_RIGHT:
        return open_row(screen);
    case ESCAPE:
    case KEY_LEFT:
        return go_back(screen);
    case '/':
        screen->is_typing = !screen->opened;
        return;
    case ' ':
        screen->is_paused = !screen->is_paused;
        return;
    default:
        return;
    }
}

enum top_key top_screen_read_key(struct top_screen *screen)
{
    const int key = getch();
    if (key == ERR)
        return TOP_NO_KEY;
    if (screen->is_typing)
        type_filter(screen, key);
    else if (key == 'q')
        return TOP_QUIT;
    else
        take_key(screen, key);
    return TOP_REDRAW;
}
