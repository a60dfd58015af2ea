/* Writes the statements that print a value. No address, padding or width of a type gets into what they print.
 */
#include "campaign/composer.h"

#include "support/words.h"

/* Which of two functions of the prelude shows this kind of value. */
static const char *shower(Composer *composer, Feature kind, const char *name) {
    bool is_unshowable = composer->repertoire->unshowable & kind;
    composer->tags |= kind | (is_unshowable ? FEATURE_FINGERPRINT : 0);
    return pool_format("tk_%s_%s", is_unshowable ? "fingerprint" : "show", name);
}

static const char *quoted(const char *label) { return c_literal(label, strlen(label)); }

void show_text(Composer *composer, const char *label, Feature kind, const char *pointer, const char *length) {
    line(composer, "%s(%s, %s, %s);", shower(composer, kind, "text"), quoted(label), pointer, length);
}

void show_number(Composer *composer, const char *label, const char *object, const CType *type) {
    Features kind = features_of_number(type);
    bool is_signed = ctype_resolve(type)->is_signed;
    composer->tags |= kind;
    if (kind == FEATURE_FLOAT)
        line(composer, "%s(%s, (double)%s);", shower(composer, kind, "float"), quoted(label), object);
    else if (kind == FEATURE_INT64)
        line(composer, "%s(%s, %s);", shower(composer, kind, is_signed ? "int64" : "uint64"), quoted(label),
             object);
    else if (kind == FEATURE_SIZE && !is_signed)
        line(composer, "tk_show_size(%s, %s);", quoted(label), object);
    else if (kind == FEATURE_ENUM) /* whether an enum has a sign is up to the compiler */
        line(composer, "tk_show_signed(%s, (int)%s);", quoted(label), object);
    else if (ctype_is_char(type))
        line(composer, "tk_show_unsigned(%s, (unsigned char)%s);", quoted(label), object);
    else
        line(composer, "tk_show_%s(%s, %s);", is_signed ? "signed" : "unsigned", quoted(label), object);
}

static void show_elements(Composer *composer, const char *label, const char *object, const Value *element,
                          const char *count) {
    if (element->kind == VALUE_INTEGER && ctype_is_byte(element->type) && !element->hooks) {
        show_text(composer, label, FEATURE_BYTES, object, count);
        return;
    }
    const char *index = fresh_name(composer, "index");
    composer->tags |= FEATURE_ARRAY;
    line(composer, "for (size_t %s = 0; %s < %s; %s++) {", index, index, count, index);
    show_value(composer, pool_format("%s[]", label), pool_format("%s[%s]", object, index), element);
    line(composer, "}");
}

static const char *capacity_of(const char *array) {
    return pool_format("sizeof %s / sizeof *%s", array, array);
}

static void show_field(Composer *composer, const char *label, const char *record, const Value *value,
                       const ValueField *field) {
    const char *object = pool_format("%s.%s", record, field->name);
    Declaration *length = length_field(composer->repertoire->interface->values, value->type, field->name);
    const char *count = length ? pool_format("(size_t)%s.%s", record, length->name) : NULL;
    label = pool_format("%s.%s", label, field->name);
    if (field->bit_width >= 0) composer->tags |= FEATURE_BIT_FIELD;
    if (count && field->value->kind == VALUE_SLICE && !field->value->unmakeable) {
        line(composer, "if (%s) {", object);
        show_elements(composer, label, object, field->value->element, count);
        line(composer, "}");
    } else if (count && (field->value->kind == VALUE_ARRAY || field->value->kind == VALUE_TEXT)) {
        count = pool_format("tk_least(%s, %s)", count, capacity_of(object));
        if (field->value->element)
            show_elements(composer, label, object, field->value->element, count);
        else
            show_text(composer, label, FEATURE_BYTES, object, count);
    } else {
        show_value(composer, label, object, field->value);
    }
}

static void show_printed(Composer *composer, const char *label, const char *object, Hook print) {
    const char *text = fresh_name(composer, "printed");
    line(composer, "char %s[%d] = \"\";", text, LONGEST_INPUT);
    line(composer, "%s(%s%s, %s, sizeof %s);", print.name, print.by_address ? "(void *)&" : "", object, text,
         text);
    show_text(composer, label, FEATURE_STRING, text, pool_format("tk_length(%s, sizeof %s)", text, text));
}

void show_value(Composer *composer, const char *label, const char *object, const Value *value) {
    if (value->hooks && value->hooks->print.name) {
        bool may_be_null = ctype_pointee(value->type);
        if (may_be_null) line(composer, "if (%s) {", object);
        show_printed(composer, label, object, value->hooks->print);
        if (may_be_null) line(composer, "}");
    } else if (value->kind == VALUE_POINTER || value->kind == VALUE_SLICE) {
        bool may_be_token = ctype_is(ctype_pointee(value->type), CTYPE_VOID);
        line(composer, may_be_token ? "tk_show_address(%s, %s);" : "tk_show_presence(%s, %s != 0);",
             quoted(label), object);
    } else if (value->hooks && value->hooks->equal.name) {
        /* Values that differ may still be equal, and only `print=` can tell another process which are. */
    } else if (value_is_number(value)) {
        show_number(composer, label, object, value->type);
    } else if (value->kind == VALUE_STRING || value->kind == VALUE_TEXT) {
        show_text(composer, label, FEATURE_STRING, object,
                  pool_format("tk_length(%s, %s)", object,
                              value->kind == VALUE_TEXT ? pool_format("sizeof %s", object) : "SIZE_MAX"));
    } else if (value->kind == VALUE_ARRAY) {
        show_elements(composer, label, object, value->element, capacity_of(object));
    } else if (value->kind == VALUE_STRUCT) {
        composer->tags |= FEATURE_STRUCT;
        EACH (field, value->fields)
            if (*field->name && !field->overlaps &&
                !(value->holds_pointer && words_contain("cap capacity", field->name)))
                show_field(composer, label, object, value, field);
    }
}
