// SPDX-License-Identifier: GPL-2.0-only
/* One C function for each routine, with its frame, and the loop that runs calls between functions. */
#include "codegen/emitter.h"

/* More words than this go to the frame, so that a routine's use of the kernel's stack is bounded. */
enum {
    MOST_C_VARIABLES = 12
};

/* A function that calls none is called as plain C. */
bool routine_suspends(const struct routine *routine)
{
    return routine->function && node_contains(routine->body, node_transfers);
}

static void emit_local(struct emitter *e, const struct variable *local)
{
    enum value_type type = variable_type(local);
    const char *argument = TEXT(e, "call->arguments[%zu].%s", local->index, key_member(type));
    if (local->is_parameter && !local->is_written) {
        e->body->locals[local->index] = argument;
        return;
    }
    const char *name = e->body->locals[local->index] = take_temporary(e, type);
    if (local->is_parameter)
        emit_copy(e, local->span, type, name, argument);
    else
        emit(e, "%s%s = 0;", name, type == TYPE_STRING ? "[0]" : "");
}

static void emit_entry_values(struct emitter *e, const struct node *calls)
{
    emit(e, "*pt_entry_block(c) = 0;");
    if (e->body->routine->takes_locks)
        emit_lock(e);
    VEC_EACH(call, &calls->children) {
        struct frame_use mark = e->body->used;
        const char *value = emit_full_value(e, node_child(*call, 0));
        emit_copy(e, (*call)->span, (*call)->type, entry_value_text(e, *call), value);
        e->body->used = mark;
    }
    emit(e, "*pt_entry_block(c) = 1;");
}

static void emit_body(struct emitter *e, const struct routine *routine, uint32_t condition)
{
    struct body *body = e->body;
    body->on_stop = body->done = label_new(e);
    if (routine->entry)
        emit(e, "if (!*pt_entry_block(c)) %s", jump_to(e, body->done));
    VEC_EACH(local, &routine->locals)
        emit_local(e, *local);
    if (routine->kind == ROUTINE_FUNCTION)
        emit_repeated(e, routine->function->span, routine->body);
    else if (routine->kind == ROUTINE_ENTRY)
        emit_entry_values(e, routine->body);
    else if (routine->kind == ROUTINE_CONDITION)
        emit(e, "pt_condition_set(c, %u, %s != 0);", condition, emit_full_value(e, routine->body));
    else
        (routine->takes_locks ? emit_locking : emit_statement)(e, routine->body);
    label_place(e, body->done);
}

/* False if the routine needs none. */
static bool write_frame(struct emitter *e, const struct body *body)
{
    AUTO_STRBUF struct strbuf members = {0};
    if (body->most.words > body->c_variables)
        strbuf_printf(&members, "    pt_s64 n[%zu];\n", body->most.words - body->c_variables);
    if (body->most_keys)
        strbuf_printf(&members, "    union pt_key k[%zu];\n", body->most_keys);
    if (body->most_arguments)
        strbuf_printf(&members, "    struct pt_argument a[%zu];\n", body->most_arguments);
    if (body->calls)
        strbuf_puts(&members, "    struct pt_invocation call;\n");
    if (body->most.strings)
        strbuf_printf(&members, "    char s[%zu][%u];\n", body->most.strings, e->program->limits.string_size);
    if (members.length)
        strbuf_printf(&e->declarations, "struct frame_%zu {\n%s};\n", body->routine->index, members.data);
    return members.length != 0;
}

static void write_opening(struct emitter *e, const struct body *body, bool has_frame)
{
    struct strbuf *out = &e->routines;
    size_t index = body->routine->index;
    const char *head =
        body->routine->function
            ? TEXT(e,
                   "static PT_NOINLINE struct pt_invocation *routine_%zu(struct pt_context *c, "
                   "struct pt_invocation *call)",
                   index)
            : TEXT(e, "static void routine_%zu(struct pt_context *c)", index);
    strbuf_printf(&e->declarations, "%s;\n", head);
    strbuf_printf(out, "\n%s\n{\n    PT_MAYBE_UNUSED void *p;\n    PT_MAYBE_UNUSED pt_s64 q", head);
    for (size_t i = 0; i < body->most.words && i < body->c_variables; i++)
        strbuf_printf(out, ", n%zu = 0", i);
    strbuf_puts(out, ";\n");
    if (!body->resume_count) {
        if (has_frame)
            strbuf_printf(out, "    struct frame_%zu *f = pt_frame_push(c, sizeof(*f));\n", index);
        else
            strbuf_puts(out, "    PT_MAYBE_UNUSED void *f = 0;\n");
        return;
    }
    strbuf_printf(
        out, "    struct frame_%zu *f = call->resume ? call->frame : pt_frame_push(c, sizeof(*f));\n", index);
    strbuf_puts(out, "    call->frame = f;\n    switch (call->resume) {\n");
    for (size_t i = 1; i <= body->resume_count; i++)
        strbuf_printf(out, "    case %zu: goto resume_%zu;\n", i, i);
    strbuf_puts(out, "    }\n");
}

static void write_routine(struct emitter *e, struct routine *routine, uint32_t condition)
{
    struct body body = {
        .routine = routine,
        .locals = ARENA_ARRAY(&e->arena, const char *, routine->locals.count),
        .suspends = routine_suspends(routine),
        .c_variables = routine_suspends(routine) ? 0 : MOST_C_VARIABLES,
        .is_metered = routine->kind == ROUTINE_FUNCTION,
    };
    e->body = &body;
    emit_body(e, routine, condition);
    e->body = NULL;

    bool has_frame = write_frame(e, &body);
    if (has_frame)
        VEC_PUSH_IN(&e->arena, &e->framed, routine);
    write_opening(e, &body, has_frame);
    strbuf_printf(&e->routines, "%s%s%s}\n", strbuf_text(&body.text),
                  has_frame ? "    pt_frame_pop(c, f);\n" : "",
                  routine->function ? "    return call->caller;\n" : "");
    strbuf_free(&body.text);
}

static void write_call_loop(struct emitter *e)
{
    static const char head[] =
        "static PT_NOINLINE void run_calls(struct pt_context *c, struct pt_invocation *call)";
    strbuf_printf(&e->declarations, "%s;\n", head);
    strbuf_printf(&e->routines, "\n%s\n{\n    while (call) {\n        switch (call->function) {\n", head);
    VEC_EACH(routine, &e->program->routines)
        if ((*routine)->can_run && routine_suspends(*routine))
            strbuf_printf(&e->routines, "        case %zu: call = routine_%zu(c, call); break;\n",
                          (*routine)->index, (*routine)->index);
    strbuf_puts(&e->routines, "        default: return;\n        }\n    }\n}\n");
}

/* Numbers and strings, but for the library's private ones, can be set on pmtap-run's command line. */
static void write_preset(struct emitter *e, const struct variable *global)
{
    if (global->key_count || global->is_statistic ||
        (span_is_shipped(global->span) && global->global->is_private))
        return;
    bool is_string = variable_type(global) == TYPE_STRING;
    VEC_PUSH_IN(&e->arena, &e->manifest.globals, {global->name, (uint32_t)global->index, is_string});
    if (is_string)
        strbuf_printf(&e->routines, "    pt_preset_string(c, %u, %zu, global_%zu);\n",
                      location_of(e, global->span), global->index, global->index);
    else
        strbuf_printf(&e->routines, "    global_%zu = pt_preset_number(%zu, global_%zu);\n", global->index,
                      global->index, global->index);
}

static void write_initialiser(struct emitter *e)
{
    struct strbuf *out = &e->routines;
    strbuf_puts(out, "\nstatic void initialise(struct pt_context *c)\n{\n");
    VEC_EACH(each, &e->program->globals) {
        const struct node *initial = (*each)->initial;
        if (initial && initial->kind == NODE_STRING)
            strbuf_printf(out, "    pt_string_copy(c, %u, global_%zu, %s);\n", location_of(e, initial->span),
                          (*each)->index, string_text(e, initial->text));
        else if (initial)
            strbuf_printf(out, "    global_%zu = %s;\n", (*each)->index, number_text(e, initial->number));
        write_preset(e, *each);
    }
    VEC_EACH(condition, &e->program->conditions)
        strbuf_printf(out, "    routine_%zu(c);\n", (*condition)->routine->index);
    strbuf_puts(out, "}\n");
}

void write_routines(struct emitter *e)
{
    VEC_EACH(routine, &e->program->routines)
        if ((*routine)->can_run && (*routine)->kind != ROUTINE_CONDITION)
            write_routine(e, *routine, 0);
    VEC_EACH(condition, &e->program->conditions)
        write_routine(e, (*condition)->routine, (*condition)->number);
    if (e->has_call_loop)
        write_call_loop(e);
    write_initialiser(e);
}
