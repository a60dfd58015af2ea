/* Emits thunks. In one, each role is a pointer named after it, so that the value has a stable address. */
#include "emit/thunks.h"

#include "emit/callbacks.h"
#include "support/words.h"

static bool is_span(const Role *role) { return role->passing == PASS_SPAN || role->passing == PASS_BUFFER; }

bool has_parts(const Role *role) { return role->carrier || role->value == &value_bytes || is_span(role); }

/* Whether the template needs another type than the runtime's slot has. */
static bool is_converted(const Role *role) {
    if (has_parts(role))
        return role->carrier ||
               (is_span(role) && (role->pointer_type ||
                                  (role->length_type && !ctype_has_typedef(role->length_type, "size_t"))));
    return value_is_number(role->value) && role->passing != PASS_POINTER &&
           !ctype_alike(role->local, role->value->type);
}

static void emit_part(Writer *writer, const Role *role, RolePart part) {
    const char *name = role->name;
    if (!has_parts(role))
        emit(writer, part == PART_PTR ? "(*tk_%s)" : "__builtin_strlen(*tk_%s)", name);
    else if (part == PART_CAP)
        emit(writer, is_converted(role) ? "tk_%s_slot->cap" : "tk_%s->cap", name);
    else if (role->carrier)
        emit(writer, "tk_%s->%s", name,
             (part == PART_PTR ? role->carrier->pointer : role->carrier->length)->name);
    else
        emit(writer, part == PART_PTR ? "tk_%s->ptr" : "tk_%s->len", name);
}

/* Returns how much of the template it stands for. */
static size_t emit_use(Writer *writer, const Call *call, const RoleUse *use) {
    const Role *role = call_role(call, use->role);
    if (role && use->part != PART_WHOLE && (has_parts(role) || role->value == &value_string)) {
        emit_part(writer, role, use->part);
        return use->length + use->part_length;
    }
    if (!role && call->block && words_contain("blk out", use->role)) {
        emit(writer, use->part == PART_LEN ? "tk_blk->len" : "tk_blk->ptr");
        return use->length + use->part_length;
    }
    if (role ? !role->by_pointer
             : words_contain("self other h", use->role) || (same(use->role, "err") && call->error_type))
        emit(writer, "(*tk_%s)", use->role);
    else if (same(use->role, "ud"))
        emit(writer, "tk_current->cookie");
    else if (same(use->role, "err"))
        emit(writer, "errno");
    else
        emit(writer, g_str_has_prefix(use->role, "tmp") ? "tk_current->%s" : "tk_%s", use->role);
    return use->length;
}

static void emit_template(Writer *writer, const Call *call, const Template *template) {
    size_t done = 0;
    EACH (use, template->uses) {
        emit_span(writer, template->text + done, use->offset - done);
        done = use->offset + emit_use(writer, call, use);
    }
    emit(writer, "%s", template->text + done);
}

void emit_expression(Writer *writer, const Call *call, const char *text) {
    emit_template(writer, call, template_parse(text));
}

/* Starts a line that declares tk_<name> as a pointer to `type`. Most types need no declarator built. */
static void emit_pointer(Writer *writer, const CType *type, const char *name) {
    if (type->name)
        emit(writer, "    %s *tk_%s", ctype_spelling(type), name);
    else if (type->kind == CTYPE_POINTER && !type->qualifiers && type->target->name)
        emit(writer, "    %s **tk_%s", ctype_spelling(type->target), name);
    else
        emit(writer, "    %s", ctype_declare(ctype_pointer_to(type), pool_format("tk_%s", name)));
}

static void emit_memory(Writer *writer, const char *name, size_t index, bool in_loop) {
    if (in_loop)
        emit(writer, " = tk_frame_reuse(tk_current, %z, sizeof *tk_%s);\n", index, name);
    else
        emit(writer, " = tk_frame_keep(tk_current, sizeof *tk_%s);\n", name);
}

static void emit_converted_bytes(Writer *writer, const Role *role, size_t index, bool in_loop) {
    const char *name = role->name, *pointer = role->carrier ? role->carrier->pointer->name : "ptr";
    const char *length = role->carrier ? role->carrier->length->name : "len";
    bool from_string = role->value == &value_string && !is_span(role);
    emit(writer, "    %s *tk_%s_slot = tk_current->slots[%z];\n", from_string ? "char *" : "tk_bytes", name,
         index);
    if (role->carrier)
        emit_pointer(writer, role->local, name);
    else
        emit(writer, "    struct { %s; %s; } *tk_%s",
             role->pointer_type ? ctype_declare(ctype_unqualified(role->pointer_type), "ptr") : "void *ptr",
             role->length_type ? ctype_declare(role->length_type, "len") : "size_t len", name);
    emit_memory(writer, name, index, in_loop);
    if (role->passing == PASS_SPAN) return;
    emit(writer,
         from_string ? "    tk_%s->%s = (void *)*tk_%s_slot;\n" : "    tk_%s->%s = tk_%s_slot->ptr;\n", name,
         pointer, name);
    emit(writer,
         from_string ? "    tk_%s->%s = __builtin_strlen(*tk_%s_slot);\n"
                     : "    tk_%s->%s = tk_%s_slot->len;\n",
         name, length, name);
}

static void emit_local(Writer *writer, const Role *role, size_t index, bool in_loop) {
    const char *name = role->name;
    if (!is_converted(role)) {
        if (has_parts(role))
            emit(writer, "    tk_bytes *tk_%s", name);
        else
            emit_pointer(writer, role->local, name);
        emit(writer, " = tk_current->slots[%z];\n", index);
    } else if (has_parts(role)) {
        emit_converted_bytes(writer, role, index, in_loop);
    } else {
        emit(writer, "    %s *tk_%s_slot = tk_current->slots[%z];\n", role->value->spelling, name, index);
        emit_pointer(writer, role->local, name);
        emit_memory(writer, name, index, in_loop);
        if (role->passing == PASS_INPUT) emit(writer, "    *tk_%s = *tk_%s_slot;\n", name, name);
    }
}

static void emit_write_back(Writer *writer, const Role *role) {
    if (role->passing == PASS_INPUT || !is_converted(role)) return;
    if (!has_parts(role)) {
        emit(writer, "    *tk_%s_slot = *tk_%s;\n", role->name, role->name);
        return;
    }
    emit(writer, "    tk_%s_slot->ptr = (void *)", role->name);
    emit_part(writer, role, PART_PTR);
    emit(writer, ";\n    tk_%s_slot->len = ", role->name);
    emit_part(writer, role, PART_LEN);
    emit(writer, ";\n");
}

static bool may_be_void(const Call *call) { return call->result == RESULT_UNKNOWN && call->status_inherited; }

static void emit_statement(Writer *writer, const Call *call, const char *before, const char *after) {
    if (!call->inferred) emit_blame(writer, call->at);
    emit(writer, "    %s", before);
    emit_template(writer, call, call->template);
    emit(writer, "%s;\n", after);
    if (!call->inferred) emit_unblame(writer);
}

/* In `$out.len = f()`, $ret must keep f's type: a size_t is never negative. */
static void emit_length_call(Writer *writer, const Call *call) {
    const Template *template = call->template;
    Call right_side = *call;
    right_side.template = template_parse(strchr(template->text, '=') + 1);
    emit_statement(writer, &right_side, "__auto_type tk_ret =", "");
    emit_expression(writer, call, pool_format("    $%s.len = tk_ret;\n", template->target->role));
}

static bool returns_length(const Call *call) {
    return call->template->target && call->template->target->part == PART_LEN;
}

static void emit_call(Writer *writer, const Call *call) {
    if (may_be_void(call)) emit_statement(writer, call, "const _Bool tk_is_void = TK_IS_VOID(", ")");
    if (returns_length(call))
        emit_length_call(writer, call);
    else if (call->result == RESULT_VOID)
        emit_statement(writer, call, "", "");
    else
        emit_statement(writer, call,
                       call->result == RESULT_UNKNOWN ? "__auto_type tk_ret = TK_RESULT("
                                                      : "__auto_type tk_ret = (",
                       ")");
}

/* A line for each rule, which the compiler blames on the directive that wrote it. */
void emit_classification(Writer *writer, const Call *call) {
    bool blamed = false;
    const char *otherwise = "FAILURE";
    emit(writer, "    tk_status tk_class =%s", may_be_void(call) ? " tk_is_void ? TK_STATUS_OK :" : "");
    EACH (rule, call->statuses) {
        if (!rule->expression) {
            otherwise = constant_name(rule->class_name);
            break;
        }
        if (rule->at.offset != call->at.offset) {
            emit(writer, "\n");
            emit_blame(writer, rule->at);
            emit(writer, "       ");
            blamed = true;
        }
        emit(writer, rule->is_predicate ? " (" : " tk_ret == (");
        emit_expression(writer, call, rule->expression);
        emit(writer, ") ? TK_STATUS_%s :", constant_name(rule->class_name));
    }
    emit(writer, " TK_STATUS_%s;\n", otherwise);
    if (blamed) emit_unblame(writer);
}

static void emit_ownership(Writer *writer, const Call *call, const Ownership *ownership) {
    const char *object = ownership->pointer ? ownership->pointer : pool_format("$%s", ownership->role);
    if (!ownership->directive) {
        emit(writer, "    ");
        emit_expression(
            writer, call,
            pool_format("tk_frame_unowned(tk_current, (const void *)&%s, sizeof %s);\n", object, object));
    }
    if (!ownership->directive || !ownership->release) return;
    /* After a failure, an output may hold anything; an error object is what a failure leaves. */
    const char *condition = same(ownership->role, "err") ? object
                            : ownership->pointer ? pool_format("tk_class == TK_STATUS_OK && %s", object)
                                                 : "tk_class == TK_STATUS_OK";
    emit_blame(writer, ownership->directive->at);
    emit_expression(writer, call, pool_format("    if (%s) %s;\n", condition, ownership->release));
    emit_unblame(writer);
}

static void emit_self(Writer *writer, const Layout *layout) {
    if (!layout->self) return;
    emit_pointer(writer, layout->self, "self");
    emit(writer, " = tk_current->self;\n");
}

static void emit_surroundings(Writer *writer, const char *name, const Layout *layout, const Call *call) {
    emit_self(writer, layout);
    if (template_uses(call->template, "other")) {
        emit_pointer(writer, layout->self, "other");
        emit(writer, " = tk_current->other;\n");
    }
    if (call->handle_type) {
        emit_pointer(writer, call->handle_type, "h");
        emit(writer, " = tk_current->handle;\n");
    }
    if (call->block)
        emit(writer, "    struct { %s; size_t len; } *tk_blk = tk_current->handle;\n",
             ctype_declare(call->block->local, "ptr"));
    if (call->callback) emit(writer, "    __auto_type tk_cb = %s_function;\n", name);
}

static void emit_cause(Writer *writer, const Call *call) {
    emit_blame(writer, call->cause->at);
    emit_expression(
        writer, call,
        pool_format("    if (tk_class != TK_STATUS_OK) tk_frame_cause(tk_current, (long long)%s);\n",
                    call->cause->text));
    emit_unblame(writer);
}

static void emit_locals(Writer *writer, const Call *call, bool in_loop) {
    for (size_t i = 0; i < call->roles.count; i++) emit_local(writer, call->roles.items[i], i, in_loop);
    if (!call->error_type) return;
    emit_pointer(writer, ctype_unqualified(call->error_type), "err");
    emit_memory(writer, "err", call->roles.count, in_loop);
}

bool shows_result(const Call *call) {
    bool is_number = call->result == RESULT_BOOL || call->result == RESULT_INTEGER;
    return is_number && (!call->template->target || returns_length(call) || call_can_fail(call));
}

void emit_thunk(Writer *writer, const char *name, const Layout *layout, const Call *call) {
    Call nullable = *call;
    if (call->nullable) nullable.template = call->nullable;
    if (call->callback) emit_callback(writer, name, call->callback);
    emit(writer, "static void %s(tk_frame *tk_current) {\n", name);
    emit_surroundings(writer, name, layout, call);
    emit_locals(writer, call, false);
    emit_call(writer, &nullable);
    emit_classification(writer, call);
    if (call->cause) emit_cause(writer, call);
    if (call->error_type && ctype_is_integral(call->error_type)) emit(writer, "    errno = *tk_err;\n");
    EACH (role, call->roles) emit_write_back(writer, role);
    if (shows_result(call)) emit(writer, "    tk_frame_result(tk_current, tk_ret);\n");
    emit(writer, "    tk_frame_return(tk_current, tk_class);\n");
    EACH (ownership, call->ownerships) emit_ownership(writer, call, ownership);
    emit(writer, "}\n\n");
}

/* Undoes what the last call left in an output. One that is converted starts afresh anyway. */
static void emit_reset(Writer *writer, const Role *role) {
    if (role->passing == PASS_INPUT || is_converted(role)) return;
    if (role->passing == PASS_BUFFER)
        emit(writer, "    tk_%s->len = tk_%s->cap;\n", role->name, role->name);
    else
        emit(writer, "    __builtin_memset((void *)tk_%s, 0, sizeof *tk_%s);\n", role->name, role->name);
}

static bool reads_errno(const Call *call) {
    EACH (rule, call->statuses)
        if (rule->expression && !call->error_type &&
            (strstr(rule->expression, "$err") || strstr(rule->expression, "errno")))
            return true;
    return false;
}

const char *emit_loop(Writer *writer, const char *thunk, const Layout *layout, const Method *method) {
    const Call *call = &method->call;
    const char *name = writer_identifier(writer, "loop", thunk + strlen("tk_call_"), NULL);
    emit(writer,
         "static size_t %s(tk_frame *tk_frames, size_t tk_count, unsigned tk_accepted) {\n"
         "  for (tk_frame *tk_current = tk_frames; tk_current < tk_frames + tk_count; tk_current++) {\n",
         name);
    emit_surroundings(writer, thunk, layout, call);
    emit_locals(writer, call, true);
    EACH (role, call->roles) emit_reset(writer, role);
    if (reads_errno(call)) emit(writer, "    errno = 0;\n");
    emit_call(writer, call);
    emit(writer, call->result == RESULT_VOID && !returns_length(call) ? "    tk_bench_keep(0);\n"
                                                                      : "    tk_bench_keep(tk_ret);\n");
    emit_classification(writer, call);
    if (call->result == RESULT_INTEGER && shows_result(call) &&
        method_is(method, "push pop peek skip read write"))
        emit(writer,
             "    if (tk_current->least)\n"
             "        tk_class = TK_IS_LENGTH(tk_ret) && (size_t)tk_ret >= tk_current->least ? %s : "
             "TK_STATUS_FAILURE;\n",
             call->status_assumed ? "TK_STATUS_OK" : "tk_class");
    EACH (role, call->roles)
        if (role->passing == PASS_OUTPUT) emit_write_back(writer, role);
    EACH (ownership, call->ownerships)
        if (ownership->directive) emit_ownership(writer, call, ownership);
    emit(writer, "    if (tk_accepted >> tk_class & 1) continue;\n    tk_current->status = tk_class;\n"
                 "    return (size_t)(tk_current - tk_frames);\n  }\n  return tk_count;\n}\n\n");
    return name;
}

void emit_presence_test(Writer *writer, const char *name, const Layout *layout, const Method *method) {
    emit(writer, "static _Bool %s(tk_frame *tk_current) {\n", name);
    emit_self(writer, layout);
    emit_expression(writer, &method->call, pool_format("    return %s != 0;\n}\n\n", method->member));
}
