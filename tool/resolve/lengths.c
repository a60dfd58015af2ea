/* Which field of a struct counts the elements of which. */
#include "resolve/values.h"

#include "support/words.h"

bool is_length_name(const char *name) {
    static const char *const endings[] = {"len",   "length", "size", "sz",       "bytes",
                                          "count", "cnt",    "cap",  "capacity", "_n"};
    g_autofree char *lower = g_ascii_strdown(name + strspn(name, "_"), -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(lower, endings[i])) return true;
    return words_contain("n nb num nmemb nitems room max", lower) || g_str_has_prefix(lower, "n_") ||
           g_str_has_prefix(lower, "num_") || g_str_has_prefix(lower, "len_");
}

const char *singular_of(const char *name) {
    size_t length = strlen(name);
    if (g_str_has_suffix(name, "children")) return pool_span(name, length - strlen("ren"));
    if (g_str_has_suffix(name, "ies")) return pool_format("%sy", pool_span(name, length - strlen("ies")));
    return pool_span(name, length - g_str_has_suffix(name, "s"));
}

/* `nprops` and `numProps` for `props`. */
static bool is_number_of(const char *length, const char *items) {
    return !g_ascii_strcasecmp(length, pool_format("n%s", items)) ||
           !g_ascii_strcasecmp(length, pool_format("num%s", items));
}

/* Whether the field `length` counts the elements of `items`. `name` beside `size` may be a file's size, so
 * text needs more evidence than other pointers do. */
static bool counts(Declaration *length, Declaration *items, bool is_text) {
    if (!ctype_is(declaration_type(length), CTYPE_INTEGER)) return false;
    if (is_number_of(length->name, items->name)) return true;
    if (!is_length_name(length->name)) return false;
    const char *singular = singular_of(items->name);
    const char *stem = pool_span(items->name, strlen(items->name) - g_str_has_suffix(items->name, "s"));
    if ((*stem && (strstr(length->name, stem) || strstr(length->name, singular))) ||
        words_contain("len length", length->name))
        return true;
    bool plain = words_contain("n size count num", length->name);
    return plain && (!is_text || words_contain("data buf buffer ptr bytes str", items->name));
}

/* The next field that is not a capacity; NULL if there is none. */
static Declaration *field_after(Declarations fields, size_t index) {
    for (size_t at = index + 1; at < fields.count; at++)
        if (!words_contain("cap capacity", fields.items[at]->name)) return fields.items[at];
    return NULL;
}

bool length_counts_bytes(Declaration *length) {
    return ctype_has_typedef(declaration_type(length), "socklen_t") ||
           g_str_has_suffix(length->name, "bytes");
}

bool may_have_length(Declaration *field) {
    const CType *type = ctype_resolve(declaration_type(field));
    return type->kind == CTYPE_ARRAY ||
           (type->kind == CTYPE_POINTER && (ctype_is_byte(type->target) || ctype_is_complete(type->target)));
}

/* One spelling for `item_count` and `itemCount`. */
static const char *squeezed(const char *name) {
    return names_join(words_split(g_strdelimit((char *)pool_string(snake_case(name)), "_", ' ')), "");
}

/* The integer, anywhere in the struct, that is named after a pointer. The number of `char *lines`, of
 * `void *items` or of the nodes in a linked list is not a number of adjacent elements. */
static Declaration *namesake(GHashTable *integers, Declaration *field) {
    const CType *element = ctype_pointee(declaration_type(field));
    if (!element || !may_have_length(field)) return NULL;
    if (ctype_is(element, CTYPE_RECORD) && declaration_field(ctype_resolve(element)->declaration, "next"))
        return NULL;
    const char *unprefixed = field->name + strspn(field->name, "p"), /* as in `pItems` */
        *items = squeezed(g_ascii_isupper(*unprefixed) ? unprefixed : field->name),
               *item = singular_of(items), *names = pool_format("%slen %slength", items, items);
    if (!ctype_is_byte(element) && !same(item, items))
        names = pool_format("%s %scount %scount n%s num%s", names, item, items, items, items);
    EACH (name, words_split(names))
        if (g_hash_table_contains(integers, name)) return g_hash_table_lookup(integers, name);
    return NULL;
}

/* `owners` gives the field that a length is declared for or named after. */
static bool is_free_count(GHashTable *owners, Declaration *length, Declaration *items, bool is_text) {
    Declaration *owner = g_hash_table_lookup(owners, length);
    return (!owner || owner == items) && counts(length, items, is_text);
}

static Declaration *neighbour(const CType *record, Declarations fields, size_t index, GHashTable *owners) {
    Declaration *field = fields.items[index];
    if (!may_have_length(field)) return NULL;
    const CType *type = ctype_resolve(declaration_type(field));
    bool is_text = ctype_is_char(type->target);
    bool is_link = ctype_alike(type->target, record) && same(singular_of(field->name), field->name);
    if (is_link) return NULL; /* `next` beside `count` */
    Declaration *after = field_after(fields, index);
    if (after && is_free_count(owners, after, field, is_text)) return after;
    bool is_flexible = type->kind == CTYPE_ARRAY && type->length <= 0;
    for (size_t at = index; is_flexible && at--;)
        if (is_free_count(owners, fields.items[at], field, false)) return fields.items[at];
    if (!index) return NULL;
    size_t at = index - 1 - (index >= 2 && words_contain("cap capacity", fields.items[index - 1]->name));
    Declaration *before = fields.items[at];
    bool claimed = at && ctype_pointee(declaration_type(fields.items[at - 1])) &&
                   !same(before->name, pool_format("n_%s", field->name));
    return !claimed && is_free_count(owners, before, field, is_text) ? before : NULL;
}

static const DeclaredLength *declared_length(const Values *values, const CType *record, Declaration *field) {
    const Carrier *carrier = values_carrier(values, record);
    if (carrier && carrier->pointer == field) return NEW(DeclaredLength, field, carrier->length);
    EACH (declared, values->declared_lengths)
        if (declared->items == field) return declared;
    return carrier ? NEW(DeclaredLength, .items = field) : NULL;
}

Declaration *const *record_lengths(const Values *values, const CType *record) {
    Declaration *declaration = ctype_resolve(record)->declaration,
                **lengths = g_hash_table_lookup(values->lengths, declaration);
    if (lengths) return lengths;
    Declarations fields = declaration_fields(declaration);
    lengths = pool_alloc(fields.count * sizeof(Declaration *));
    g_autoptr(GHashTable) integers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    EACH (field, fields) {
        if (ctype_is(declaration_type(field), CTYPE_INTEGER))
            g_hash_table_insert(integers, (gpointer)squeezed(field->name), field);
        const DeclaredLength *declared = declared_length(values, record, field);
        if (declared && declared->length) g_hash_table_insert(owners, declared->length, field);
    }
    for (size_t i = 0; i < fields.count; i++) {
        Declaration *field = fields.items[i],
                    *named = declared_length(values, record, field) ? NULL : namesake(integers, field);
        if (!named || g_hash_table_contains(owners, named)) continue;
        g_hash_table_insert(owners, named, field);
        lengths[i] = named;
    }
    /* A neighbour goes first: with `buf, buf_size, buf_len`, there must be room for all of `buf_size`. */
    for (size_t i = 0; i < fields.count; i++) {
        const DeclaredLength *declared = declared_length(values, record, fields.items[i]);
        Declaration *found = declared ? declared->length : neighbour(record, fields, i, owners);
        if (found) lengths[i] = found;
    }
    g_hash_table_insert(values->lengths, declaration, lengths);
    return lengths;
}

Declaration *length_field(const Values *values, const CType *record, const char *name) {
    Declarations fields = declaration_fields(ctype_resolve(record)->declaration);
    for (size_t i = 0; i < fields.count; i++) {
        if (!same(fields.items[i]->name, name)) continue;
        Declaration *length = record_lengths(values, record)[i];
        const CType *element = ctype_resolve(declaration_type(fields.items[i]))->target;
        return length && (ctype_is_byte(element) || !length_counts_bytes(length)) ? length : NULL;
    }
    return NULL;
}
