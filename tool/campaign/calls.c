/* Writes one call as a block: its inputs, the call, its status, what it gave, and the freeing of that. */
#include "campaign/composer.h"

#include "support/words.h"

static bool is_span(const Role *role) { return role->passing == PASS_SPAN || role->passing == PASS_BUFFER; }

bool role_has_parts(const Role *role) {
    return role->carrier || role->value == &value_bytes || is_span(role);
}

const char *role_member(const Role *role, RolePart part) {
    if (!role->carrier) return part == PART_PTR ? "ptr" : "len";
    return (part == PART_PTR ? role->carrier->pointer : role->carrier->length)->name;
}

static const char *variable(const Role *role) { return pool_format("tk_%s", role->name); }

static const char *spell_part(const Role *role, RolePart part) {
    const char *name = variable(role);
    if (!role_has_parts(role)) return part == PART_PTR ? name : pool_format("strlen(%s)", name);
    if (part == PART_CAP) return role->passing == PASS_BUFFER ? pool_format("sizeof %s_bytes", name) : "0";
    return pool_format("%s.%s", name, role_member(role, part));
}

static const char *spell_whole(const Call *call, const char *name) {
    const Role *role = call_role(call, name);
    if (role && role->object_taken)
        return pool_format(role->by_pointer ? "tk_%s_taken" : "(*tk_%s_taken)", name);
    if (role) return role->by_pointer ? pool_format("(&%s)", variable(role)) : variable(role);
    if (same(name, "err") && !call->error_type) return "errno";
    /* A case runs in an empty directory of its own. */
    if (g_str_has_prefix(name, "tmp")) return same(name, "tmpdir") ? "\".\"" : "\"./subject\"";
    return pool_format("tk_%s", name);
}

static const char *spell(const Call *call, const char *text) {
    const Template *template = template_parse(text);
    GString *spelled = pool_text();
    size_t done = 0;
    EACH (use, template->uses) {
        const Role *role = call_role(call, use->role);
        bool is_part =
            role && use->part != PART_WHOLE && (role_has_parts(role) || role->value == &value_string);
        bool is_block = !role && call->block && words_contain("blk out", use->role);
        g_string_append_len(spelled, template->text + done, (gssize)(use->offset - done));
        g_string_append(spelled, is_part                 ? spell_part(role, use->part)
                                 : !is_block             ? spell_whole(call, use->role)
                                 : use->part == PART_LEN ? "tk_block_size"
                                                         : "tk_blk");
        done = use->offset + use->length + (is_part || is_block ? use->part_length : 0);
    }
    return g_string_append(spelled, template->text + done)->str;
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

static bool names_status(const Call *call, const char *class_name) {
    EACH (rule, call->statuses)
        if (same(rule->class_name, class_name)) return true;
    return false;
}

/* Only a call that is told the size, and can say `small`, gets a buffer that may be too small. */
static void declare_buffer(Composer *composer, const Call *call, const Role *role) {
    const CType *length = role->length_type;
    size_t size = length && ctype_resolve(length)->size == 1 ? 127 : BUFFER_SIZE;
    bool knows_size = template_uses_part(call->template, role->name, PART_CAP);
    if (composer->allowed & FEATURE_SMALL_BUFFER && names_status(call, "small") && knows_size &&
        !choose(composer, 3)) {
        composer->tags |= FEATURE_SMALL_BUFFER;
        size = 1 + choose(composer, 8);
    }
    line(composer, "static _Alignas(16) char %s_bytes[%zu];", variable(role),
         knows_size ? size : 16 * BUFFER_SIZE);
    line(composer, "%s = {.%s = (void *)%s_bytes, .%s = %zu};", declare_parts(role),
         role_member(role, PART_PTR), variable(role), role_member(role, PART_LEN), size);
}

static void declare_role(Composer *composer, Step step, const Role *role) {
    const char *name = variable(role);
    if (role->passing == PASS_BUFFER) {
        declare_buffer(composer, step.call, role);
    } else if (role->passing != PASS_INPUT) {
        line(composer, "%s;", role->passing == PASS_SPAN ? declare_parts(role) : declare(role->local, name));
        line(composer, "memset((void *)&%s, 0, sizeof %s);", name, name);
    } else if (step.amount && same(role->name, "n")) {
        line(composer, "%s = %s;", declare(role->local, name), step.amount);
    } else if (step.bytes && role_has_parts(role)) {
        line(composer, "%s = {.%s = %s, .%s = %s};", declare_parts(role), role_member(role, PART_PTR),
             step.bytes, role_member(role, PART_LEN), step.length);
    } else if (step.bytes && role->value == &value_string) {
        line(composer, "char *%s = %s;", name, step.bytes);
    } else if (same(role->name, "align") && !role->domain) {
        line(composer, "%s = %d;", declare(role->local, name), 16 << choose(composer, 4));
    } else {
        guint32 key =
            composer->keys[choose(composer, (guint32)MIN(KEY_COUNT, composer->repertoire->capacity))];
        declare_input(composer, step.method, role, name,
                      same(role->name, "key") ? key : choose(composer, G_MAXUINT32), key);
        if (role->object_taken)
            line(composer, "__typeof__(%s) *%s_taken = tk_copy(&%s, sizeof %s);", name, name, name, name);
    }
}

static bool returns_length(const Call *call) {
    return call->template->target && call->template->target->part == PART_LEN;
}

static bool may_be_void(const Call *call) { return call->result == RESULT_UNKNOWN && call->status_inherited; }

static void write_statement(Composer *composer, const Call *call) {
    const Template *template = call->template;
    const char *expression =
        spell(call, returns_length(call) ? strchr(template->text, '=') + 1 : template->text);
    expression += strspn(expression, " ");
    if (call->result == RESULT_VOID && !returns_length(call)) {
        line(composer, "%s;", expression);
        return;
    }
    if (may_be_void(call)) line(composer, "const int tk_is_void = TK_IS_VOID(%s);", expression);
    if (call->result == RESULT_UNKNOWN && !returns_length(call))
        expression = pool_format("TK_RESULT(%s)", expression);
    bool has_type = !template->target && template->callee.name && call->result != RESULT_UNKNOWN &&
                    call->result_type && ctype_is_nameable(call->result_type);
    if (has_type)
        line(composer, "%s = %s;", declare(call->result_type, "tk_ret"), expression);
    else
        line(composer, "__auto_type tk_ret = (%s);", expression);
    if (returns_length(call))
        line(composer, "%s = tk_ret;", spell(call, pool_format("$%s.len", template->target->role)));
}

static void write_status(Composer *composer, const Call *call) {
    GString *choice = g_string_append(pool_text(), may_be_void(call) ? "tk_is_void ? \"ok\" : " : "");
    const char *otherwise = "failure";
    EACH (rule, call->statuses) {
        if (!rule->expression) {
            otherwise = rule->class_name;
            break;
        }
        g_string_append_printf(choice, "%s(%s) ? \"%s\" : ", rule->is_predicate ? "" : "tk_ret == ",
                               spell(call, rule->expression), rule->class_name);
    }
    line(composer, "const char *tk_status = %s\"%s\";", choice->str, otherwise);
    line(composer, "tk_show_word(\"status\", tk_status);");
}

static void show_span(Composer *composer, const Call *call, const Role *role) {
    const char *pointer = spell_part(role, PART_PTR),
               *length = pool_format("(size_t)%s", spell_part(role, PART_LEN));
    bool is_measured = role->carrier || template_uses_part(call->template, role->name, PART_LEN);
    const char *most = role->passing == PASS_BUFFER ? spell_part(role, PART_CAP) : "SIZE_MAX";
    if (!is_measured && call_role(call, "n")) length = "(size_t)tk_n";
    if (!is_measured && !call_role(call, "n")) length = most;
    if (role->passing == PASS_BUFFER && length != most)
        length = pool_format("tk_least(%s, %s)", length, most);
    bool is_string = role->value == &value_string;
    if (length == most) length = pool_format("tk_length(%s, %s)", pointer, most);
    /* Where there are no bytes, any pointer will do. */
    show_text(composer, role->name, is_string ? FEATURE_STRING : FEATURE_BYTES,
              role->passing == PASS_SPAN && is_measured
                  ? pool_format("%s > 0 ? (const void *)%s : \"\"", length, pointer)
                  : pointer,
              length);
}

static void show_role(Composer *composer, const Call *call, const Role *role) {
    const char *name = variable(role);
    if (is_span(role)) {
        show_span(composer, call, role);
    } else if (role->passing == PASS_POINTER) {
        line(composer, "tk_show_presence(\"%s\", %s != 0);", role->name, name);
        line(composer, "if (%s) {", name);
        show_value(composer, role->name, pool_format("(*(%s *)%s)", role->value->spelling, name),
                   role->value);
        line(composer, "}");
    } else if (value_is_number(role->value) && !role->value->hooks) {
        show_number(composer, role->name, name, role->local);
    } else {
        show_value(composer, role->name, name, role->value);
    }
}

/* What a constructor returns may be a descriptor. A pointer from a verb
 * means no more than its status, unless it is $out. */
static void show_result(Composer *composer, Step step) {
    const Call *call = step.call;
    if (call->result == RESULT_VOID && !returns_length(call)) return;
    bool is_number = call->result == RESULT_BOOL || call->result == RESULT_INTEGER;
    bool has_meaning = step.method && (!call->template->target || returns_length(call)) &&
                       (is_number || !method_has_verb(step.method));
    size_t before = composer->body->len;
    if (has_meaning && call->result_type && ctype_is_nameable(call->result_type) &&
        call->result != RESULT_UNKNOWN)
        show_value(composer, "result", "tk_ret",
                   value_of(composer->repertoire->interface->values, call->result_type));
    else if (has_meaning)
        line(composer, "tk_show_signed(\"result\", (long)TK_INTEGER(tk_ret));");
    if (composer->body->len == before) line(composer, "(void)tk_ret;");
}

static void write_releases(Composer *composer, const Call *call, bool of_error) {
    EACH (ownership, call->ownerships) {
        if (!ownership->release || same(ownership->role, "err") != of_error) continue;
        const char *release = spell(call, ownership->release);
        if (g_str_has_prefix(release, "__builtin_free(")) release += strlen("__builtin_");
        if (ownership->pointer)
            line(composer, "if (%s) %s;", spell(call, ownership->pointer), release);
        else
            line(composer, "%s;", release);
    }
}

/* After a failure, an output may hold anything. */
static void write_aftermath(Composer *composer, Step step) {
    const Call *call = step.call;
    bool has_more = step.if_ok || step.is_entry;
    EACH (role, call->roles) has_more |= role->passing != PASS_INPUT;
    EACH (ownership, call->ownerships) has_more |= ownership->release != NULL;
    if (call->error_type && ctype_is_integral(call->error_type))
        show_number(composer, "err", "tk_err", call->error_type);
    write_releases(composer, call, true);
    if (has_more) {
        line(composer, "if (!strcmp(tk_status, \"ok\")) {");
        if (step.is_entry) line(composer, "tk_entry = 0;");
        EACH (role, call->roles)
            if (role->passing != PASS_INPUT) show_role(composer, call, role);
        if (step.is_entry) line(composer, "tk_end_entry();");
        if (step.if_ok) line(composer, "%s", spell(call, step.if_ok));
        write_releases(composer, call, false);
        line(composer, "}");
    }
    if (step.unless_ok) line(composer, "if (strcmp(tk_status, \"ok\")) %s", step.unless_ok);
}

void write_step(Composer *composer, Step step) {
    const Call *call = step.call;
    const char *feature = pool_format(CALL_FEATURE "%s", step.name);
    if (step.method && !names_contain(composer->called, feature)) PUSH(composer->called, feature);
    if (template_uses(call->template, "tmpdir") || template_uses(call->template, "tmpfile"))
        composer->tags |= FEATURE_FILES;
    line(composer, "{");
    line(composer, "tk_show_word(\"call\", %s);", c_literal(step.name, strlen(step.name)));
    EACH (role, call->roles) declare_role(composer, step, role);
    if (call->block) line(composer, "%s = tk_block;", declare(call->block->local, "tk_blk"));
    if (call->error_type) line(composer, "%s = {0};", declare(call->error_type, "tk_err"));
    line(composer, "errno = 0;");
    write_statement(composer, call);
    write_status(composer, call);
    show_result(composer, step);
    write_aftermath(composer, step);
    line(composer, "}");
}

void write_presence_test(Composer *composer, const Method *method) {
    line(composer, "if (%s) {", spell(&method->call, method->member));
}
