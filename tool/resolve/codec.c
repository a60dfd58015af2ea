/* Choosing a header's codecs, and what is inferred for them alone. */
#include "resolve/codec.h"

#include "resolve/steps.h"
#include "support/diagnostic.h"
#include "support/words.h"

#define NEEDED                                                                                      \
    "a codec is a '//testkit:interface NAME model=codec' whose functions have 'op encode' and 'op " \
    "decode', or 'op feed' and 'op finish'"

static bool has_codec_verb(const Interface *interface) {
    EACH (draft, interface->method_drafts) {
        const Directive *op = directives_find(draft->directives, DIRECTIVE_OP);
        if (op && words_contain(CODEC_VERBS, directive_word(op))) return true;
    }
    return false;
}

static Declaration *find_anything(Unit *unit, const char *name) {
    Declaration *found = unit_find(unit, name);
    if (!found) found = unit_find_tag(unit, name);
    return found ? found : unit_find_macro(unit, name);
}

Interfaces resolve_codecs(Header *header, Names names) {
    if (header->outline.unreliable) return (Interfaces){0};
    EACH (name, names) {
        Declaration *found = header_describes(header, name) ? NULL : find_anything(header->unit, name);
        if (found)
            error_at(found->at, "found the %s '%s', which no directive makes a codec; " NEEDED,
                     declaration_kind_name(found), name);
    }
    Interfaces selected = {0};
    if (!error_count() && (names.count || header->interfaces.count)) selected = header_select(header, names);
    Names codecs = {0};
    EACH (interface, selected)
        if (has_codec_verb(interface))
            PUSH(codecs, interface->name);
        else if (names.count && interface->model && !same(interface->model->name, "codec"))
            error_at(interface->at, "found '%s' with the model '%s'; " NEEDED, interface->name,
                     interface->model->name);
        else if (names.count)
            error_at(interface->at, "found '%s', of which nothing encodes or decodes; " NEEDED,
                     interface->name);
    if (!error_count() && !codecs.count)
        error_at(NOWHERE, "found no codec in %s; " NEEDED, unit_header(header->unit)->path);
    return error_count() ? (Interfaces){0} : header_resolve(header, codecs);
}

Declaration *codec_encoded_record(Declaration *function, const Directive *op) {
    if (!same(directive_word(op), "encode") || (op->rest && strstr(op->rest, "$self"))) return NULL;
    Declaration *record = NULL;
    bool follows_buffer = false;
    EACH (declared, ctype_function(declaration_type(function))->parameters) {
        const CType *type = ctype_decayed(declared), *pointee = ctype_pointee(type);
        bool is_bytes = pointee && ctype_is_byte(pointee);
        bool may_be_value =
            is_bytes ? ctype_is_const(pointee)
                     : !record_behind(type) && (pointee ? ctype_is_const(pointee) : !follows_buffer);
        if (may_be_value && !op->rest) return NULL;
        if (record_behind(type)) record = record_behind(type);
        follows_buffer = is_bytes;
    }
    return record;
}

static bool is_named_encoder(const char *name) {
    EACH (word, words_split(g_strdelimit((char *)pool_string(snake_case(name)), "_", ' ')))
        if (words_contain("enc encode encoder deflate deflater compress compressor pack packer", word))
            return true;
    return false;
}

const char *codec_guess_input(const Interface *interface, const Method *method, Declaration *callee) {
    if (method_is(method, "feed"))
        return is_named_encoder(callee->name) || is_named_encoder(interface->name) ? "val" : "in";
    const Argument *declared = interface->declared ? directive_keyed(interface->declared, "val") : NULL;
    bool has_length = !declared || words_contain("bytes cstr", declared->text);
    EACH (parameter, ctype_function(declaration_type(callee))->parameters)
        if (!receiver_expression(&interface->layout, parameter))
            return has_length && ctype_is(parameter, CTYPE_INTEGER) ? "n" : "val";
    return "";
}

/* Bytes and strings have no type of their own, and go by the interface's name. */
static Declaration *sample_function(const Header *header, const Interface *interface, const CType *type) {
    const char *spelling = type ? ctype_spelling(type) : interface->name, *space = strrchr(spelling, ' '),
               *name = space ? space + 1 : spelling;
    const char *stems[] = {name, snake_case(name),
                           pool_span(name, strlen(name) - (g_str_has_suffix(name, "_t") ? 2 : 0))};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        Declaration *found = unit_find(header->unit, pool_format("%s_sample", stems[i]));
        if (found && found->kind == DECLARATION_FUNCTION) return found;
    }
    return NULL;
}

static Hook sample_hook(Declaration *function, const Value *value) {
    const CType *signature = ctype_function(declaration_type(function)), *result = signature->target,
                *pointee = ctype_pointee(result);
    bool is_direct = value->type ? ctype_alike(result, value->type) : pointee && ctype_is_char(pointee),
         by_address = !is_direct && value->type && pointee && ctype_alike(pointee, value->type),
         numbered =
             signature->parameters.count == 1 && ctype_is(signature->parameters.items[0], CTYPE_INTEGER);
    if ((is_direct || by_address) && (numbered || !signature->parameters.count))
        return (Hook){function->name, by_address, numbered, function->at};
    warning_at(function->at,
               "'%s' is not used as the codec's sample: it must return '%s', and take a number or nothing",
               function->name, value->type ? ctype_spelling(value->type) : "const char *");
    return (Hook){0};
}

void codec_find_sample(const Header *header, const Interface *interface) {
    Hook sample = {0};
    bool has_looked = false;
    EACH (method, interface->methods) {
        Role *role = method_is(method, CODEC_VERBS) ? call_role(&method->call, "val") : NULL;
        if (!role || role->sample.name) continue;
        Declaration *function = has_looked ? NULL : sample_function(header, interface, role->value->type);
        if (function) sample = sample_hook(function, role->value);
        has_looked = true;
        role->sample = sample;
        role->generates_too = sample.name && !role->value->unmakeable;
    }
}

bool codec_is_leak_checked(const Interface *interface) {
    EACH (directive, interface->directives)
        if (directive->id == DIRECTIVE_SKIP && same(directive_word(directive), "leaks")) return false;
    EACH (method, interface->methods)
        if (method_is(method, "free")) return true;
    return !interface->layout.self;
}
