/* Spells calls without Testkit. Each role is a variable with the number of its call. */
#include "emit/plain_calls.h"

#include "support/words.h"

/* The blanks of a tk_plain_call. */
#define NUMBER "\1"
#define VALUE "\2"
#define LENGTH "\3"
#define HANDLE "\4"

static bool is_span(const Role *role) { return role->passing == PASS_SPAN || role->passing == PASS_BUFFER; }

static bool has_parts(const Role *role) {
    return role->carrier || role->value == &value_bytes || is_span(role);
}

static bool is_text_input(const Role *role) {
    return role->passing == PASS_INPUT && (role->value == &value_bytes || role->value == &value_string);
}

/* Whether an array of char is all the variable that it needs. */
static bool is_bare(const Call *call, const Role *role) {
    bool is_enough = is_text_input(role) && !role->carrier && !role->by_pointer && !role->taken;
    EACH (use, call->template->uses)
        if (same(use->role, role->name))
            is_enough &= !use->addressed && !use->assigned && (use->part != PART_WHOLE || !has_parts(role));
    return is_enough;
}

static const char *variable(const Role *role) { return pool_format("%s_" NUMBER, role->name); }

static const char *member(const Role *role, RolePart part) {
    if (!role->carrier) return part == PART_PTR ? "ptr" : "len";
    return (part == PART_PTR ? role->carrier->pointer : role->carrier->length)->name;
}

static const char *spell_part(const Call *call, const Role *role, RolePart part) {
    const char *name = variable(role);
    if (!has_parts(role)) return part == PART_PTR ? name : pool_format("strlen(%s)", name);
    if (is_bare(call, role)) return pool_format(part == PART_PTR ? "(void *)%s" : "sizeof %s", name);
    if (part == PART_CAP) return role->passing == PASS_SPAN ? "0" : pool_format("sizeof %s_bytes", name);
    return pool_format("%s.%s", name, member(role, part));
}

static const char *spell_surrounding(const Call *call, const char *role) {
    if (same(role, "self")) return "self";
    if (same(role, "h")) return "h_" HANDLE;
    if (same(role, "err") && !call->error_type) return "errno";
    if (g_str_has_prefix(role, "tmp")) return same(role, "tmpdir") ? "test_directory" : "test_file";
    return pool_format("%s_" NUMBER, role);
}

static const char *spell(const Call *call, const char *text) {
    const Template *template = template_parse(text);
    GString *spelled = g_string_new(NULL);
    size_t done = 0;
    EACH (use, template->uses) {
        const Role *role = call_role(call, use->role);
        bool is_part = role && use->part != PART_WHOLE && (has_parts(role) || role->value == &value_string);
        g_string_append_len(spelled, template->text + done, (gssize)(use->offset - done));
        g_string_append(spelled, is_part            ? spell_part(call, role, use->part)
                                 : !role            ? spell_surrounding(call, use->role)
                                 : role->by_pointer ? pool_format("(&%s)", variable(role))
                                                    : variable(role));
        done = use->offset + use->length + (is_part ? use->part_length : 0);
    }
    return pool_take(g_string_free(g_string_append(spelled, template->text + done), false));
}

static const char *declare(const CType *type, const char *name) {
    return ctype_declare(ctype_unqualified(type), name);
}

static const char *declare_parts(const Role *role) {
    if (role->carrier) return declare(role->local, variable(role));
    return pool_format("struct { %s; %s; } %s",
                       role->pointer_type ? declare(role->pointer_type, "ptr") : "void *ptr",
                       role->length_type ? declare(role->length_type, "len") : "size_t len", variable(role));
}

static const char *declare_role(const Call *call, const Role *role) {
    const char *name = variable(role), *size = role->value == &value_string ? "" : LENGTH;
    if (is_bare(call, role)) return pool_format("char %s[%s] = " VALUE ";\n", name, size);
    if (role->passing == PASS_SPAN) return pool_format("%s = {0};\n", declare_parts(role));
    if (!is_span(role) && !is_text_input(role))
        return pool_format("%s = %s;\n", declare(role->local, name), role->passing ? "{0}" : VALUE);
    const char *bytes = pool_format("%s_bytes", name);
    const char *array =
        is_span(role)
            ? pool_format("static char %s[" LENGTH "];\nmemset(%s, 0xa5, sizeof %s);\n", bytes, bytes, bytes)
            : pool_format("char %s[%s] = " VALUE ";\n", bytes, size);
    const char *pointer = role->taken
                              ? pool_format("memcpy(malloc(sizeof %s), %s, sizeof %s)", bytes, bytes, bytes)
                              : pool_format("(void *)%s", bytes);
    if (!has_parts(role)) return pool_format("%s%s = %s;\n", array, declare(role->local, name), pointer);
    return pool_format("%s%s = {.%s = %s, .%s = " LENGTH "};\n", array, declare_parts(role),
                       member(role, PART_PTR), pointer, member(role, PART_LEN));
}

static bool may_be_void(const Call *call) { return call->result == RESULT_UNKNOWN && call->status_inherited; }

static const char *spell_statement(const Call *call) {
    const Template *template = call->template;
    const char *before =
        call->error_type ? pool_format("%s = {0};\n", declare(call->error_type, "err_" NUMBER)) : "";
    if (template->target && template->target->part == PART_LEN)
        return pool_format("%s__auto_type ret_" NUMBER " =%s;\n%s = ret_" NUMBER ";\n", before,
                           spell(call, strchr(template->text, '=') + 1),
                           spell(call, pool_format("$%s.len", template->target->role)));
    const char *expression = spell(call, template->text);
    if (call->result == RESULT_VOID) return pool_format("%s%s;\n", before, expression);
    if (may_be_void(call))
        before = pool_format("%s_Bool is_void_" NUMBER " = TK_IS_VOID(%s);\n", before, expression);
    if (call->result == RESULT_UNKNOWN)
        expression = pool_format("TK_RESULT(%s)", expression);
    else if (!template->callee.name || template->target)
        expression = pool_format("(%s)", expression);
    return pool_format("%s__auto_type ret_" NUMBER " = %s;\n", before, expression);
}

static const char *spell_rule(const Call *call, const StatusRule *rule) {
    const char *expression = spell(call, rule->expression);
    bool is_word = !expression[strspn(expression, "-_" G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS)];
    return pool_format(rule->is_predicate ? "(%s)"
                       : is_word          ? "ret_" NUMBER " == %s"
                                          : "ret_" NUMBER " == (%s)",
                       expression);
}

static const char *joined(const char *left, const char *word, const char *right) {
    return left && right ? pool_format("(%s %s %s)", left, word, right) : left ? left : right;
}

/* The first rule that matches decides, and only plain values cannot overlap. */
static const char *spell_condition(const Call *call, const char *class_name) {
    const char *condition = NULL, *others = NULL;
    bool may_overlap = may_be_void(call);
    if (may_overlap) *(same(class_name, "ok") ? &condition : &others) = "is_void_" NUMBER;
    EACH (rule, call->statuses) {
        const char *own = rule->expression ? spell_rule(call, rule) : NULL;
        may_overlap |= rule->is_predicate || !own;
        if (same(rule->class_name, class_name)) {
            own = joined(others && may_overlap ? pool_format("!(%s)", others) : NULL, "&&", own);
            condition = joined(condition, "||", own ? own : "1");
        } else {
            others = joined(others, "||", own);
        }
        if (!rule->expression) break;
    }
    return condition;
}

/* A single predicate needs no parentheses where it stands alone. */
static const char *bare(const Call *call, const char *condition) {
    EACH (rule, call->statuses)
        if (rule->expression && rule->is_predicate && same(condition, spell_rule(call, rule)))
            return spell(call, rule->expression);
    return condition;
}

static const char *spell_release(const Call *call) {
    const char *lines = "", *is_ok = spell_condition(call, "ok");
    EACH (ownership, call->ownerships) {
        if (!ownership->release) continue;
        const char *object = ownership->pointer ? spell(call, ownership->pointer) : NULL;
        const char *condition = !same(ownership->role, "err") ? joined(is_ok, "&&", object)
                                : object                      ? object
                                                              : spell(call, "$err");
        lines = pool_format("%sif (%s) %s;\n", lines, condition, spell(call, ownership->release));
    }
    return lines;
}

static void emit_output(Writer *writer, const Call *call) {
    const Role *out = call_role(call, "out") ? call_role(call, "out") : call_role(call, "out1");
    if (!out) return;
    if (!has_parts(out)) {
        emit(writer, " .output = %q,", variable(out));
        return;
    }
    bool is_measured = out->carrier || out->passing == PASS_SPAN;
    EACH (use, call->template->uses) is_measured |= same(use->role, out->name) && use->part == PART_LEN;
    const char *pointer = spell_part(call, out, PART_PTR);
    emit(writer, " .output = %q,", pointer);
    if (is_measured) emit(writer, " .length = %q,", spell_part(call, out, PART_LEN));
}

static void emit_plain_call(Writer *writer, const Call *call) {
    if (!call->template || call->callback || template_uses(call->template, "other")) {
        emit(writer, "    {0},\n");
        return;
    }
    emit(writer, "    {.statement = %q,\n    ", spell_statement(call));
    EACH (role, call->roles)
        emit(writer, role_at == call->roles.items ? " .roles = (const char *const[]){%q" : ", %q",
             declare_role(call, role));
    if (call->roles.count) emit(writer, "},\n    ");
    if (call->handle_type) emit(writer, " .handle = %q,", declare(call->handle_type, "h_" HANDLE));
    if (*spell_release(call)) emit(writer, " .release = %q,", spell_release(call));
    emit_output(writer, call);
    Names classes = {0};
    EACH (rule, call->statuses) {
        if (names_contain(classes, rule->class_name)) continue;
        PUSH(classes, rule->class_name);
        const char *condition = spell_condition(call, rule->class_name);
        if (condition)
            emit(writer, " .conditions[TK_STATUS_%s] = %q,", constant_name(rule->class_name),
                 bare(call, condition));
    }
    emit(writer, "},\n");
}

const char *emit_plain_calls(Writer *writer, const Interface *interface) {
    const char *plain_calls = writer_identifier(writer, "plain", interface->name, NULL);
    emit(writer, "static const tk_plain_call %s[] = {\n", plain_calls);
    EACH (method, interface->methods)
        emit_plain_call(writer, !method->uncallable || method->needs_model ? &method->call : &(Call){0});
    EACH (subject, interface->subjects) emit_plain_call(writer, &subject->call);
    emit(writer, "};\n\n");
    return plain_calls;
}
