/* What a call returns, and the rules that sort its results into classes of outcome. */
#include "resolve/steps.h"

#include "resolve/voids.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef LIST(const StatusRule *) Rules;

bool call_can_fail(const Call *call) {
    EACH (rule, call->statuses) {
        if (!same(rule->class_name, "ok")) return true;
        if (!rule->expression) return false;
    }
    return true;
}

static ResultKind kind_of(const CType *type) {
    if (!type) return RESULT_UNKNOWN;
    if (ctype_is(type, CTYPE_VOID)) return RESULT_VOID;
    if (ctype_is(type, CTYPE_BOOL) || ctype_has_typedef(type, "bool") || ctype_has_typedef(type, "gboolean"))
        return RESULT_BOOL;
    return ctype_is_integral(type) ? RESULT_INTEGER : ctype_pointee(type) ? RESULT_POINTER : RESULT_OTHER;
}

static void find_result(Header *header, const Interface *interface, Call *call) {
    const Template *template = call->template;
    const CType *function = callee_type(header, interface, call, template->callee);
    const RoleUse *target = template->target;
    const Role *role = target ? call_role(call, target->role) : NULL;
    call->result_type = function ? function->target : NULL;
    if (role && target->part == PART_WHOLE) call->result_type = role->local;
    if (target && target->part == PART_WHOLE && same(target->role, "self"))
        call->result_type = interface->layout.self;
    call->result = kind_of(call->result_type);
    if (role && target->part == PART_PTR) call->result = RESULT_POINTER;
    if (role && target->part == PART_LEN) call->result = RESULT_INTEGER;
    if (target && same(target->role, "h") && call->handle_type)
        call->result = kind_of(call->result_type = call->handle_type);
    if (target && call->block && !role && target->part != PART_LEN) call->result = RESULT_POINTER;
    if (g_str_has_prefix(template->text, "*$self =")) call->result = RESULT_OTHER;
}

static void find_error_type(Header *header, const Interface *interface, Directives own, Call *call) {
    if (!template_uses(call->template, "err")) return;
    EACH (use, call->template->uses)
        if (same(use->role, "err") && !call->error_type)
            call->error_type = use_type(header, interface, call, use);
    EACH (directive, own)
        if (directive->id == DIRECTIVE_ROLE && same(argument_role(directive->arguments.items[0]), "err"))
            call->error_type = type_named(header->unit, directive->rest, directive->rest_at);
    if (call->error_type && ctype_is_complete(call->error_type) && ctype_is_nameable(call->error_type))
        return;
    error_at(call->at, "nothing gives the type of $err; pass it as &$err, or add 'role err TYPE'");
    call->error_type = ctype_builtin("int");
}

/* Catches a misspelt constant here, where the message can name the nearest one. The compiler checks the rest.
 */
void check_constant(Unit *unit, const Argument *argument) {
    const char *name = argument->text + (*argument->text == '-');
    if (!is_identifier(name) || words_contain("any NULL true false", name) || unit_find_macro(unit, name) ||
        unit_find(unit, name))
        return;
    bool from_errno_h = *name == 'E' && !unit_find_macro(unit, "ENOENT"); /* generated code includes it */
    if (!from_errno_h && !messages_exhausted())
        error_at(argument->at, "'%s' is not declared%s", name,
                 slip_hint(name, unit_names(unit, 1U << DECLARATION_MACRO | 1U << DECLARATION_ENUMERATOR)));
}

static Rules rules_of(Unit *unit, Directives directives) {
    Rules rules = {0};
    EACH (directive, directives)
        for (size_t i = 0; directive->id == DIRECTIVE_STATUS && i < directive->arguments.count; i++) {
            const Argument *argument = directive->arguments.items[i];
            const char *text = argument->text;
            check_constant(unit, argument);
            if (words_contain("true false", text) && !unit_find_macro(unit, text) && !unit_find(unit, text))
                text = same(text, "true") ? "1" : "0";
            PUSH(rules, NEW(StatusRule, argument->key, same(text, "any") ? NULL : text,
                            strchr(text, '$') && template_parse(text)->uses.count, argument->at));
        }
    return rules;
}

static bool has_value(const Call *call) { return call->result != RESULT_VOID; }

/* The first role that a rule needs and the call lacks; NULL if there is none. */
static const char *missing_role(const Call *call, const StatusRule *rule) {
    if (!rule->expression) return NULL;
    if (!rule->is_predicate) return has_value(call) && call->result != RESULT_OTHER ? NULL : "ret";
    EACH (use, template_parse(rule->expression)->uses) {
        bool present = same(use->role, "ret")
                           ? has_value(call)
                           : same(use->role, "err") || template_uses(call->template, use->role);
        if (!present) return use->role;
    }
    return NULL;
}

static bool names_class(Rules rules, const char *class_name) {
    EACH (rule, rules)
        if (same(rule->class_name, class_name)) return true;
    return false;
}

/* `ok=0` speaks of integers. It would turn a bool or a pointer upside down. */
static bool suits(const Call *call, Rules inherited) {
    if (call->result != RESULT_BOOL && call->result != RESULT_POINTER) return true;
    EACH (rule, inherited) {
        if (!rule->expression || (rule->is_predicate && !strstr(rule->expression, "$ret"))) continue;
        bool truthful = same(rule->class_name, "ok")
                            ? words_contain("true 1 TRUE ($ret)", rule->expression)
                            : words_contain("false 0 FALSE NULL (!$ret)", rule->expression);
        if (!truthful) return false;
    }
    return true;
}

static bool result_is_role(const Call *call) {
    const RoleUse *target = call->template->target;
    if (call->has_traced_result) return false;
    return target && (words_contain("self h blk", target->role) ||
                      (g_str_has_prefix(target->role, "out") && target->part != PART_LEN));
}

static bool is_declared_infallible(const Method *method) {
    const Directive *shape = method ? method_directive(method, DIRECTIVE_SHAPE) : NULL;
    return shape && same(directive_word(shape), "ReaderNoError");
}

static bool moves_bytes(const Method *method) {
    const Role *value = call_role(&method->call, "val");
    return method_is(method, "skip") ||
           (method_is(method, "push write") && value && value->value == &value_bytes);
}

static bool is_plain_int(const CType *type) { return type && same(ctype_spelling(type), "int"); }

/* A library whose encoder returns a length or a negative error has no positive errors. */
static bool encoder_counts(const Interface *interface) {
    EACH (method, interface->methods) {
        const Template *template = method_is(method, "encode") ? method->call.template : NULL;
        if (template && template->target && template->target->part == PART_LEN && method->declaration)
            return is_plain_int(ctype_function(declaration_type(method->declaration))->target);
    }
    return false;
}

/* The `int` of a codec may be a count of bytes, as that of snprintf is. NULL where nothing suggests so. */
static const char *codec_success(const Interface *interface, const Method *method, const Call *call) {
    if (!method || call->statuses.count || call->template->target || !is_plain_int(call->result_type))
        return NULL;
    const Role *out = call_role(call, "out");
    if (method_is(method, "encode") && out && out->value == &value_string &&
        template_uses_part(call->template, "out", PART_CAP))
        return "$ret == 0 || TK_IS_TEXT_LENGTH($ret, $out.ptr, $out.cap)";
    return method_is(method, "decode") && encoder_counts(interface) ? "$ret >= 0" : NULL;
}

/* What counts as success where no rule says; NULL if anything does. */
static const char *assumed_success(const Method *method, const Call *call) {
    const RoleUse *target = call->template->target;
    if (call->error_type && ctype_pointee(call->error_type) && call->result == RESULT_VOID) return "!$err";
    if (target && target->part == PART_LEN) return "TK_IS_LENGTH($ret)";
    const Role *role = target ? call_role(call, target->role) : NULL;
    if (role && role->carrier) return pool_format("$%s.ptr", role->name);
    if (target && same(target->role, "h") && call->result == RESULT_INTEGER) return "TK_IS_LENGTH($ret)";
    if (result_is_role(call)) return call->result == RESULT_POINTER ? "$ret" : NULL;
    if (method && (!method->verb || method_is(method, "other")) && !call->statuses.count) return NULL;
    if (call->result == RESULT_VOID || call->result == RESULT_OTHER) return NULL;
    /* A put may return the value that it replaced. */
    if (call->result == RESULT_POINTER && method && method_is(method, "put")) return NULL;
    if (call->result == RESULT_BOOL || call->result == RESULT_POINTER) return "$ret";
    if (method && moves_bytes(method) && result_may_count_bytes(call->result_type))
        return "TK_IS_LENGTH($ret)";
    if (method && method_is(method, "decode") && result_may_count_bytes(call->result_type) &&
        template_uses_part(call->template, "in", PART_LEN))
        return "TK_IS_LENGTH($ret) && ($ret || !$in.len)";
    if (method && method_is(method, "has")) return call->statuses.count ? "$ret == 0" : "$ret > 0";
    return call->result == RESULT_INTEGER ? "$ret == 0" : "TK_IS_SUCCESS($ret)";
}

void resolve_statuses(Header *header, const Interface *interface, const Method *method, Directives directives,
                      Call *call) {
    find_result(header, interface, call);
    find_error_type(header, interface, directives, call);
    Rules own = rules_of(header->unit, directives), inherited = rules_of(header->unit, interface->directives),
          rules = own;
    if (call->result == RESULT_UNKNOWN && !own.count && text_is_void(header->unit, call->template->text))
        call->result = RESULT_VOID;
    EACH (rule, own) {
        const char *missing = missing_role(call, rule);
        if (same(missing, "ret"))
            error_at(rule->at, "'%s' has no result that this could be compared with", call->template->text);
        if (missing && !same(missing, "ret"))
            error_at(rule->at, "there is no $%s in '%s'", missing, call->template->text);
    }
    bool reports_by_error = call->error_type && !result_is_role(call);
    bool inherits = (reports_by_error || (has_value(call) && !result_is_role(call))) &&
                    suits(call, inherited) && !is_declared_infallible(method);
    bool is_length = call->template->target && call->template->target->part == PART_LEN;
    EACH (rule, inherited) {
        bool replaced = names_class(own, rule->class_name) || (is_length && same(rule->class_name, "ok"));
        if (inherits && !replaced && !missing_role(call, rule)) PUSH(rules, rule);
    }
    call->status_inherited = rules.count > own.count && !own.count;
    EACH (rule, rules)
        if (rule->expression) PUSH(call->statuses, rule);
    if (!names_class(rules, "ok")) {
        const char *assumed = codec_success(interface, method, call);
        if (!assumed) assumed = assumed_success(method, call);
        call->status_assumed = assumed != NULL;
        PUSH(call->statuses, NEW(StatusRule, "ok", assumed, true, call->at));
    }
    EACH (rule, rules)
        if (!rule->expression) PUSH(call->statuses, rule);
}

void assume_status(Method *method, const char *success) {
    Call *call = &method->call;
    bool declared = method_directive(method, DIRECTIVE_STATUS) || call->status_inherited;
    if (declared || call_can_fail(call) || result_is_role(call) || call->result == RESULT_VOID ||
        call->result == RESULT_OTHER)
        return;
    if (!success || call->result != RESULT_INTEGER) success = assumed_success(NULL, call);
    call->statuses.items[0] = NEW(StatusRule, "ok", success, true, call->at);
    call->status_assumed = true;
}
