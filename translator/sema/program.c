// SPDX-License-Identifier: GPL-2.0-only
/* Questions about a checked program, and its listings. */
#include "sema/program.h"

#include "syntax/printer.h"

#include <stdlib.h>
#include <string.h>

struct variable *place_variable(const struct node *place)
{
    return place->kind == NODE_NAME ? place->variable : node_child(place, 0)->variable;
}

bool node_is_builtin(const struct node *node, enum builtin_form form)
{
    return node->kind == NODE_CALL && node->call && node->call->builtin && node->call->builtin->form == form;
}

static void print_variable(struct strbuf *out, const struct variable *variable)
{
    strbuf_printf(out, "%s:%s", variable->name, type_name(variable_type(variable)));
    for (size_t i = 0; i < variable->key_count; i++)
        strbuf_printf(out, "%s%s", i ? ", " : " [", type_name(variable_key_type(variable, i)));
    strbuf_puts(out, variable->key_count ? "]" : "");
}

static void print_routine(struct strbuf *out, const struct routine *routine)
{
    VEC_EACH(local, &routine->locals) {
        if ((*local)->is_parameter)
            continue;
        strbuf_puts(out, "  # local ");
        print_variable(out, *local);
        strbuf_putc(out, '\n');
    }
    print_statement(out, routine->body, 0);
    strbuf_putc(out, '\n');
}

static void print_function(struct strbuf *out, const struct routine *routine)
{
    strbuf_printf(out, "%s:%s (", routine->function->name, type_name(routine_result_type(routine)));
    for (size_t i = 0; i < routine->function->parameters.count; i++) {
        strbuf_puts(out, i ? ", " : "");
        print_variable(out, routine->locals.items[i]);
    }
    strbuf_puts(out, ")\n");
    print_routine(out, routine);
}

static void print_step(struct strbuf *out, const struct step *step)
{
    strbuf_puts(out, step->site->point);
    if (step->condition) {
        strbuf_puts(out, " if (");
        print_expression(out, step->condition->routine->body);
        strbuf_putc(out, ')');
    }
    if (strcmp(step->name, step->site->point) != 0)
        strbuf_printf(out, " /* <- %s */", step->name);
    strbuf_putc(out, '\n');
}

static void print_handler(struct strbuf *out, const struct program *program, const struct handler *handler)
{
    static const char *const verbs[] = {[PT_LOCK_READ] = "reads",
                                        [PT_LOCK_WRITE] = "writes",
                                        [PT_LOCK_OWN_SHARD] = "adds to",
                                        [PT_LOCK_ALL_SHARDS] = "merges"};
    VEC_EACH(lock, &handler->locks)
        strbuf_printf(out, "  # %s %s\n", verbs[lock->mode], program->globals.items[lock->global]->name);
    print_routine(out, handler->routine);
}

void program_print(const struct program *program, struct strbuf *out)
{
    strbuf_puts(out, "# globals\n");
    VEC_EACH(global, &program->globals) {
        print_variable(out, *global);
        if ((*global)->initial) {
            strbuf_puts(out, " = ");
            print_expression(out, (*global)->initial);
        }
        strbuf_putc(out, '\n');
    }
    strbuf_puts(out, "# functions\n");
    VEC_EACH(routine, &program->routines)
        if ((*routine)->function)
            print_function(out, *routine);
    strbuf_puts(out, "# probes\n");
    for (size_t i = 0; i < program->steps.count; i++) {
        const struct step *step = &program->steps.items[i];
        print_step(out, step);
        if (i + 1 == program->steps.count || step[1].handler != step->handler)
            print_handler(out, program, step->handler);
    }
}

static char *describe_point(const struct step *step, bool with_variables)
{
    struct strbuf line = {0};
    strbuf_puts(&line, step->name);
    for (size_t i = 0; with_variables && i < step->handler->routine->locals.count; i++) {
        const struct variable *local = step->handler->routine->locals.items[i];
        if (local->is_written && strncmp(local->name, "__", 2) != 0) {
            strbuf_putc(&line, ' ');
            print_variable(&line, local);
        }
    }
    if (with_variables)
        strbuf_puts(&line, step->site->variable_list);
    return strbuf_take(&line);
}

static int compare_lines(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

void program_list_points(const struct program *program, bool with_variables, struct strbuf *out)
{
    AUTO_VEC VEC(char *) lines = {0};
    VEC_EACH(step, &program->steps)
        VEC_PUSH(&lines, describe_point(step, with_variables));
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(char *), compare_lines);
    for (size_t i = 0; i < lines.count; i++)
        if (!i || strcmp(lines.items[i], lines.items[i - 1]) != 0)
            strbuf_printf(out, "%s\n", lines.items[i]);
    VEC_EACH(line, &lines)
        free(*line);
}
