/* Gathers a library's own declarations. */
#include "suggest/survey.h"

#include "support/words.h"

bool has_word(const char *name, const char *words) {
    g_auto(GStrv) split = g_strsplit(name, "_", -1);
    for (char **word = split; *word; word++)
        if (**word && words_contain(words, *word)) return true;
    return false;
}

bool has_part(const char *text, const char *parts) {
    g_auto(GStrv) split = g_strsplit(parts, " ", -1);
    for (char **part = split; *part; part++)
        if (strstr(text, *part)) return true;
    return false;
}

size_t function_ending(const Function *function, const char *endings) {
    g_auto(GStrv) split = g_strsplit(endings, " ", -1);
    for (size_t i = 0; split[i]; i++)
        if (g_str_has_suffix(function->words, split[i])) return i + 1;
    return 0;
}

const CType *function_parameter(const Function *function, size_t index) {
    return index < function->parameters.count ? ctype_decayed(function->type->parameters.items[index]) : NULL;
}

bool is_carrier(const CType *type, const char **pointer, const char **length) {
    if (!ctype_is(type, CTYPE_RECORD) || !ctype_is_complete(type)) return false;
    Declaration *record = ctype_resolve(type)->declaration;
    Declarations fields = declaration_fields(record);
    *pointer = *length = NULL;
    EACH (field, fields) {
        const CType *held = declaration_type(field);
        if (ctype_pointee(held) && ctype_is_byte(ctype_pointee(held))) *pointer = field->name;
        if (ctype_is(held, CTYPE_INTEGER)) *length = field->name;
    }
    return record->kind == DECLARATION_STRUCT && fields.count == 2 && *pointer && *length;
}

static Declaration *record_behind(const CType *type) {
    const CType *pointee = ctype_pointee(type);
    const char *pointer = NULL, *length = NULL;
    return pointee && ctype_is(pointee, CTYPE_RECORD) && !is_carrier(pointee, &pointer, &length)
               ? ctype_resolve(pointee)->declaration
               : NULL;
}

static Declaration *core_of(const Survey *survey, const CType *type) {
    bool names_integer = type->kind == CTYPE_TYPEDEF && ctype_is(type, CTYPE_INTEGER) &&
                         g_hash_table_contains(survey->files, type->declaration->at.file);
    return names_integer ? type->declaration : record_behind(type);
}

const Handle *survey_handle(const Survey *survey, const CType *type) {
    return type ? g_hash_table_lookup(survey->handle_by_core, core_of(survey, type)) : NULL;
}

static void relate(Survey *survey, const CType *type, const Function *function, bool gives) {
    Declaration *core = type ? core_of(survey, type) : NULL;
    if (!core) return;
    Handle *handle = g_hash_table_lookup(survey->handle_by_core, core);
    if (!handle) {
        handle = NEW(Handle, .type = type);
        g_hash_table_insert(survey->handle_by_core, core, handle);
        PUSH(survey->handles, handle);
    }
    Functions *list = gives ? &handle->givers : &handle->takers;
    if (!list->count || list->items[list->count - 1] != function) PUSH(*list, function);
}

static const char *words_of(const char *name) {
    const char *words = snake_case(name), *last = strrchr(words, '_');
    bool is_variant = last && (words_contain("_r _entry _item _element", last) ||
                               (last[1] == 'v' && g_ascii_isdigit(last[2])));
    return is_variant ? pool_span(words, (size_t)(last - words)) : words;
}

static bool is_public(const Declaration *declaration) {
    return is_identifier(declaration->name) && *declaration->name != '_';
}

static void add_function(Survey *survey, Declaration *declaration) {
    const CType *type = ctype_function(declaration_type(declaration));
    if (!type || type->variadic || !type->has_prototype || !ctype_is_nameable(type) ||
        !is_public(declaration) || !declaration_is_available(declaration))
        return;
    Function *function = NEW(Function, declaration->name, words_of(declaration->name), type,
                             .is_member = declaration->kind == DECLARATION_FIELD);
    EACH (name, declaration_parameter_names(declaration)) PUSH(function->parameters, snake_case(name));
    if (function->is_member && (!function->parameters.count ||
                                record_behind(function_parameter(function, 0)) != declaration->parent))
        return;
    PUSH(survey->functions, function);
    relate(survey, type->target, function, true);
    for (size_t i = 0; i < function->parameters.count; i++) {
        relate(survey, function_parameter(function, i), function, false);
        relate(survey, ctype_pointee(function_parameter(function, i)), function, true);
    }
}

static bool takes(Declaration *function, const CType *wanted) {
    EACH (parameter, ctype_function(declaration_type(function))->parameters)
        if (record_behind(parameter) == record_behind(wanted)) return true;
    return false;
}

static void choose_files(Survey *survey, const CType *wanted) {
    SourceFile *header = unit_header(survey->unit);
    const char *name = source_name(header), *namesake = pool_format("/%.*s", (int)strcspn(name, "."), name);
    Declarations all = unit_declarations(survey->unit);
    bool is_umbrella = true;
    EACH (declaration, all)
        is_umbrella &= declaration->kind != DECLARATION_FUNCTION || declaration->at.file != header;
    g_hash_table_add(survey->files, header);
    if (wanted) g_hash_table_add(survey->files, record_behind(wanted)->at.file);
    EACH (declaration, all) {
        SourceFile *file = declaration->at.file;
        if (declaration->kind != DECLARATION_FUNCTION || !file) continue;
        if (wanted ? takes(declaration, wanted)
                   : is_umbrella && strstr(pool_format("/%s", file->path), namesake))
            g_hash_table_add(survey->files, file);
    }
}

static void add_name(Survey *survey, Declaration *declaration) {
    if (!is_public(declaration)) return;
    if (g_str_has_suffix(declaration->name, "_errno"))
        survey->error_variable = declaration->name;
    else if (declaration->kind != DECLARATION_VARIABLE)
        PUSH(survey->constants, declaration->name);
}

static void add_declaration(Survey *survey, Declaration *declaration) {
    switch (declaration->kind) {
    case DECLARATION_FUNCTION: add_function(survey, declaration); break;
    case DECLARATION_VARIABLE: add_name(survey, declaration); break;
    case DECLARATION_STRUCT:
        EACH (field, declaration_members(declaration)) add_function(survey, field);
        break;
    case DECLARATION_ENUM:
        EACH (enumerator, declaration_members(declaration)) add_name(survey, enumerator);
        break;
    case DECLARATION_MACRO:
        if (macro_hides_name(declaration)) add_name(survey, declaration);
        break;
    default: break;
    }
}

const Survey *survey_read(Unit *unit, const CType *wanted) {
    Survey *survey = NEW(Survey, unit, .handle_by_core = pool_addresses(), .files = pool_addresses(),
                         .constants_by_parts = pool_names());
    choose_files(survey, wanted);
    GHashTable *seen = pool_addresses();
    EACH (declaration, unit_declarations(unit))
        if (g_hash_table_contains(survey->files, declaration->at.file) && g_hash_table_add(seen, declaration))
            add_declaration(survey, declaration);
    return survey;
}

Names survey_constants(const Survey *survey, const char *parts) {
    const Names *known = g_hash_table_lookup(survey->constants_by_parts, parts);
    if (known) return *known;
    Names found = {0};
    g_autoptr(GString) letters = g_string_new(NULL);
    EACH (constant, survey->constants) {
        g_string_truncate(letters, 0);
        for (const char *c = constant; *c; c++)
            if (*c != '_') g_string_append_c(letters, g_ascii_tolower(*c));
        if (has_part(letters->str, parts)) PUSH(found, constant);
    }
    g_hash_table_insert(survey->constants_by_parts, (gpointer)parts, pool_copy(&found, sizeof found));
    return found;
}
