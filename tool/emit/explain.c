/* Says what was understood of a header: roles, shapes, and each check that will run or will not. */
#include "emit/generators.h"

#include "support/words.h"

static const char *place(Location at) {
    return pool_format("%s:%u", source_name(at.file), location_line(at));
}

static void line(GString *out, const char *indent, const char *label, const char *text) {
    g_string_append_printf(out, "%s%-9s %s\n", indent, label, text);
}

static void describe_domain(GString *text, const Domain *domain, const char *prefix) {
    if (domain->max_length)
        g_string_append_printf(text, ", %slen=%s..%s", prefix, domain->min_length, domain->max_length);
    if (domain->max) g_string_append_printf(text, ", %srange=%s..%s", prefix, domain->min, domain->max);
    if (domain->align) g_string_append_printf(text, ", %salign=%s", prefix, domain->align);
    if (domain->ascii || domain->utf8)
        g_string_append_printf(text, ", %s%s", prefix, domain->ascii ? "ascii" : "utf8");
    if (domain->oneof.count)
        g_string_append_printf(text, ", %soneof=%s", prefix, names_join(domain->oneof, ","));
    EACH (field, domain->fields) describe_domain(text, field, pool_format("%s.%s ", prefix, field->field));
}

static const char *role_text(const Role *role) {
    static const char *const passings[] = {"input", "output", "output, through a pointer",
                                           "output, in the callee's memory", "output, into a buffer"};
    const Value *value = role->value;
    GString *text = g_string_append(pool_text(), value->type              ? ctype_spelling(value->type)
                                                 : value == &value_string ? "cstr"
                                                                          : "bytes");
    if (role->carrier) g_string_append_printf(text, " in a %s", ctype_spelling(role->carrier->type));
    g_string_append_printf(text, ", %s%s", passings[role->passing], role->taken ? ", taken" : "");
    if (role->sample.name)
        g_string_append_printf(text, ", %sfrom %s", role->generates_too ? "generated and " : "",
                               role->sample.name);
    if (role->domain) describe_domain(text, role->domain, "");
    return text->str;
}

static const char *status_text(const Call *call) {
    if (!call_can_fail(call)) return "not judged";
    GString *text = pool_text();
    EACH (rule, call->statuses) {
        const char *expression = rule->expression ? rule->expression : "any";
        if (g_str_has_prefix(expression, "TK_IS_SUCCESS")) expression = "true, not NULL or 0, by its type";
        if (g_str_has_prefix(expression, "TK_IS_LENGTH")) expression = "$ret >= 0";
        bool bare = rule->is_predicate && rule->expression && *expression != '(';
        g_string_append_printf(text, bare ? "%s%s=(%s)" : "%s%s=%s", text->len ? " " : "", rule->class_name,
                               expression);
    }
    return g_string_append(text, call->status_assumed ? "  (ok is inferred)" : "")->str;
}

static void explain_call(GString *out, const Call *call) {
    if (!call->template) return;
    line(out, "    ", "call",
         pool_format("%s%s", call->template->text, call->inferred ? "  (inferred)" : ""));
    EACH (role, call->roles) line(out, "    ", pool_format("$%s", role->name), role_text(role));
    line(out, "    ", "status", status_text(call));
    EACH (ownership, call->ownerships)
        line(out, "    ", "pointer",
             pool_format("$%s: %s", ownership->role,
                         ownership->directive ? directive_text(ownership->directive)
                                              : "nothing says who frees it, so it is not counted as a leak"));
}

static void explain_directives(GString *out, const char *indent, Directives directives) {
    Names texts = {0};
    EACH (directive, directives)
        if (directive->spec->places != PLACE_ANYWHERE && directive->id != DIRECTIVE_STATUS)
            PUSH(texts, directive_text(directive));
    if (texts.count) line(out, indent, "declared", names_join(texts, "; "));
}

static void explain_check(GString *out, const char *indent, const Check *check) {
    if (check->latent) return;
    const char *name =
        check->subject ? pool_format("%s of %s", check->name, check->subject->name) : check->name;
    if (check->only_with && !check->skipped)
        name = pool_format("%s, if a fixture has the hook '%s'", name, check->only_with);
    line(out, indent, check->skipped ? "skips" : "runs",
         check->skipped ? pool_format("%s: %s", name, check->skipped) : name);
}

static void explain_method(GString *out, const Method *method) {
    g_string_append_printf(out, "\n  method %s  (%s)\n", method->name, place(method->at));
    if (method->verb)
        line(out, "    ", "verb",
             pool_format("%s%s", method->verb->name,
                         method->verb_implied ? "  (implied by a pairing directive)" : ""));
    if (method->shape)
        line(out, "    ", "shape",
             method->shape_confirmed
                 ? method->shape
                 : pool_format("%s, if 'shape %s' confirms it", method->shape, method->shape));
    explain_call(out, &method->call);
    explain_directives(out, "    ", method->directives);
}

static const char *model_text(const Interface *interface) {
    if (interface->model) return interface->model->name;
    if (interface->codec_checks.count) return "codec  (implied by its verbs)";
    EACH (method, interface->methods)
        if (method_is(method, "put add"))
            return "map  (implied by its verbs; if it may evict, declare model=cache)";
    return "none";
}

static void explain_searches(GString *out, Checks searches) {
    EACH (check, searches)
        if (!check->only_with)
            line(out, "  ", pool_format("tier %u", check->tier),
                 check->skipped ? pool_format("skips %s: %s", check->name, check->skipped) : check->name);
}

static void explain_interface(GString *out, const Interface *interface) {
    const Layout *layout = &interface->layout;
    g_string_append_printf(out, "interface %s  (%s)\n", interface->name, place(interface->at));
    line(out, "  ", "kind",
         is_sidecar(interface->at.file) ? "a sidecar"
         : layout->table                ? "a struct of function pointers"
                                        : "a family of functions");
    line(out, "  ", "model", model_text(interface));
    line(out, "  ", "self", layout->self ? ctype_spelling(layout->self) : "none");
    explain_directives(out, "  ", interface->directives);
    if (!interface->subjects.count)
        line(out, "  ", "subjects",
             layout->self ? "none here: mark a constructor with 'subject NAME', or add one in a fixture"
                          : "none");
    EACH (check, interface->checks)
        if (!check->method) explain_check(out, "  ", check);
    explain_searches(out, interface->searches);
    explain_searches(out, interface->simulations);
    EACH (check, interface->codec_checks) {
        const char *name =
            check->method ? pool_format("%s/%s", check->method->name, check->name) : check->name;
        line(out, "  ", "wire", check->skipped ? pool_format("skips %s: %s", name, check->skipped) : name);
    }
    EACH (subject, interface->subjects) {
        g_string_append_printf(out, "\n  subject %s  (%s)\n", subject->name, place(subject->at));
        explain_call(out, &subject->call);
        explain_directives(out, "    ", subject->directives);
    }
    size_t next = 0, next_bench = 0;
    EACH (method, interface->methods) {
        if (!method->is_helper) explain_method(out, method);
        while (next < interface->checks.count && interface->checks.items[next]->method == method)
            explain_check(out, "    ", interface->checks.items[next++]);
        Names benches = {0};
        for (;
             next_bench < interface->benches.count && interface->benches.items[next_bench]->method == method;
             next_bench++)
            if (!interface->benches.items[next_bench]->skipped)
                PUSH(benches, interface->benches.items[next_bench]->name);
        if (benches.count) line(out, "    ", "tier 4", names_join(benches, ", "));
    }
}

const GString *explain(const Header *header, Interfaces interfaces) {
    GString *out = pool_text();
    EACH (interface, interfaces) {
        if (out->len) g_string_append_c(out, '\n');
        explain_interface(out, interface);
    }
    EACH (draft, header->outline.others) {
        Declaration *declaration = draft->declaration;
        g_string_append_printf(out, "%s%s %s  (%s)\n", out->len ? "\n" : "",
                               declaration_kind_name(declaration), declaration->name, place(draft->at));
        EACH (directive, draft->directives) line(out, "  ", "builder", directive_text(directive));
    }
    return out;
}
