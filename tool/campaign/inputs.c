/* Makes up inputs. Each is a literal that lies in its domain, and has the same value on every target. */
#include "campaign/composer.h"

#include "support/words.h"

#include <float.h>

/* The making of one role's value. */
typedef struct {
    Composer *composer;
    guint64 random;
    bool taken;       /* what it points to comes from malloc */
    bool is_constant; /* it can initialize a static variable */
} Maker;

__extension__ typedef __int128 Wide;

static const Domain anything;

static guint64 below(Maker *maker, guint64 count) { return random_next(&maker->random) % count; }
static bool may_use(const Maker *maker, Feature feature) { return maker->composer->allowed & feature; }
static void tag(Maker *maker, Features features) { maker->composer->tags |= features; }

static long double constant(const Maker *maker, const char *expression) {
    return constant_of(maker->composer->repertoire, expression);
}

static Wide between(Maker *maker, Wide low, Wide high) {
    return low + (Wide)random_next(&maker->random) % (high - low + 1);
}

/* The bits that the type has on every target. */
static int portable_width(const CType *type) {
    Features kind = features_of_number(type);
    return kind == FEATURE_INT64 ? 64 : kind ? 32 : (int)ctype_resolve(type)->size * 8;
}

typedef struct {
    Wide low, high;
} Range;

static Range range_of_type(const CType *type, int bit_width) {
    int width = bit_width >= 0 ? MIN(bit_width, portable_width(type)) : portable_width(type);
    bool is_signed = ctype_resolve(type)->is_signed && !ctype_is_char(type);
    if (is_signed && !ctype_has_typedef(type, "wchar_t"))
        return (Range){-((Wide)1 << (width - 1)), ((Wide)1 << (width - 1)) - 1};
    /* The top bit of these is a sign on some targets. */
    width -= ctype_has_typedef(type, "wchar_t") || (ctype_is_char(type) && bit_width > 0);
    return (Range){0, ((Wide)1 << width) - 1};
}

/* The part of `range` within the bounds or, if there is none, all of it. */
static Range narrowed(Range range, Wide low, Wide high) {
    Range part = {MAX(range.low, low), MIN(range.high, high)};
    return part.low <= part.high ? part : range;
}

static Range range_of_domain(const Maker *maker, const char *low, const char *high) {
    Range range = {(Wide)constant(maker, low), (Wide)constant(maker, high)};
    range.high = MAX(range.low, range.high);
    return range;
}

static Wide draw_integer(Maker *maker, Range range, bool is_byte) {
    if (!may_use(maker, FEATURE_NEGATIVE)) range = narrowed(range, 0, range.high);
    if (is_byte && !may_use(maker, FEATURE_CHAR_SIGN)) range = narrowed(range, 0, 127);
    guint64 way = below(maker, 8);
    if (way < 2 && may_use(maker, FEATURE_EXTREME)) {
        tag(maker, FEATURE_EXTREME);
        return way ? range.high : range.low;
    }
    if (range.high - range.low > 255) range = (Range){range.low + (range.low != 0), range.high - 1};
    Wide magnitude = way < 5 ? 16 : (Wide)1 << (1 + below(maker, 64));
    range = narrowed(range, -magnitude, magnitude);
    return between(maker, range.low, range.high);
}

static const char *integer_literal(Wide number) {
    if (number == G_MININT64) return "(-9223372036854775807LL - 1)";
    if (number == G_MININT32) return "(-2147483647 - 1)";
    if (number > G_MAXINT64) return pool_format("%lluULL", (unsigned long long)number);
    return pool_format("%lld%s", (long long)number, number > G_MAXINT32 || number < G_MININT32 ? "LL" : "");
}

static Features features_of_integer(Wide number, bool is_byte) {
    return (number < 0 ? FEATURE_NEGATIVE : 0) |
           (is_byte && (number < 0 || number > 127) ? FEATURE_CHAR_SIGN : 0);
}

static const char *make_integer(Maker *maker, const CType *type, const Domain *domain, int bit_width) {
    Range range = range_of_type(type, bit_width);
    if (domain->max) {
        Range declared = range_of_domain(maker, domain->min, domain->max);
        range = narrowed(declared, range.low, range.high);
    }
    bool is_byte = ctype_is_byte(type);
    Wide number = draw_integer(maker, range, is_byte),
         step = domain->align ? (Wide)constant(maker, domain->align) : 1;
    if (step > 1) number -= number % step;
    if (number < range.low) number += step;
    if (number > range.high) number -= step;
    tag(maker, features_of_integer(number, is_byte));
    return ctype_is_char(type) ? pool_format("'\\%03o'", (unsigned char)number) : integer_literal(number);
}

/* Hexadecimal, so that no compiler rounds it. A long double gets no more digits than every target has. */
static const char *make_float(Maker *maker, const CType *type, const Domain *domain) {
    bool is_single = ctype_resolve(type)->size <= 4;
    double limit = is_single ? FLT_MAX : DBL_MAX;
    double low = domain->max ? (double)MAX(constant(maker, domain->min), -limit) : -limit;
    double high = domain->max ? (double)MIN(constant(maker, domain->max), limit) : limit;
    if (!may_use(maker, FEATURE_NEGATIVE) && low < 0 && high >= 0) low = 0;
    guint64 way = below(maker, 8);
    double number = (double)between(maker, low < 0 ? -100000 : 0, 100000) / (way % 2 ? 1024 : 1000);
    if (way < 2 && may_use(maker, FEATURE_EXTREME)) {
        tag(maker, FEATURE_EXTREME);
        number = way ? high : low;
    } else if (number < low || number > high) {
        /* Fused with the sum, the product would round in another way on some machines. */
        volatile double offset = (high / 1024 - low / 1024) * (double)(1 + below(maker, 1023));
        number = low + offset;
    }
    if (is_single) number = (float)number;
    if (number < 0) tag(maker, FEATURE_NEGATIVE);
    return pool_format("%a%s", number, is_single ? "f" : "");
}

static Features features_of_choice(const Maker *maker, const Value *value, const char *choice) {
    if (value_is_number(value))
        return features_of_integer(constant(maker, choice) < 0     ? -1
                                   : constant(maker, choice) > 127 ? 128
                                                                   : 0,
                                   ctype_is_byte(value->type));
    const char *text = pool_take(g_strcompress(choice));
    bool has_high_byte = !g_str_is_ascii(text) || strstr(choice, "\\x") || strstr(choice, "\\u");
    return (has_high_byte ? FEATURE_CHAR_SIGN : 0) | (same(choice, "\"\"") ? FEATURE_EMPTY : 0);
}

static const char *pick_one(Maker *maker, const Value *value, Names choices) {
    size_t start = below(maker, choices.count), at = start;
    for (size_t i = 0; i < choices.count; i++) {
        at = (start + i) % choices.count;
        if (!(features_of_choice(maker, value, choices.items[at]) & ~maker->composer->allowed)) break;
    }
    tag(maker, features_of_choice(maker, value, choices.items[at]));
    return choices.items[at];
}

static const char *make_number(Maker *maker, const Value *value, const Domain *domain, int bit_width) {
    tag(maker, features_of_number(value->type) | (bit_width >= 0 ? FEATURE_BIT_FIELD : 0));
    if (domain->oneof.count) return pick_one(maker, value, domain->oneof);
    if (value->kind == VALUE_FLOAT) return make_float(maker, value->type, domain);
    if (value->kind == VALUE_INTEGER || domain->max)
        return make_integer(maker, value->type, domain, bit_width);
    if (value->kind == VALUE_BOOL) return below(maker, 2) ? "1" : "0";
    Declarations enumerators = declaration_members(ctype_resolve(value->type)->declaration);
    return enumerators.items[below(maker, enumerators.count)]->name;
}

static size_t draw_length(Maker *maker, const Domain *domain, size_t most) {
    Range range = {0, most};
    if (domain->max_length) {
        range = range_of_domain(maker, domain->min_length, domain->max_length);
        range.high = MAX(range.low, MIN(range.high, (Wide)most));
    }
    guint64 way = below(maker, 8);
    range = way == 0 && may_use(maker, FEATURE_EMPTY) ? (Range){range.low, range.low}
            : way == 1 && may_use(maker, FEATURE_LARGE) && range.high > 255
                ? narrowed(range, 256, range.high)
                : narrowed(narrowed(range, 1, 255), 1, way < 6 ? 8 : 40);
    size_t length = (size_t)between(maker, range.low, range.high);
    tag(maker, !length ? FEATURE_EMPTY : length > 255 ? FEATURE_LARGE : 0);
    return length;
}

static const GString *draw_text(Maker *maker, const Domain *domain, size_t length, bool may_hold_nul) {
    static const char *const alphabets[] = {"abcdefghijklmnopqrstuvwxyz", "0123456789",
                                            "abcXYZ019 _-.,/:%\t\n\"\\"};
    const char *alphabet = alphabets[below(maker, G_N_ELEMENTS(alphabets))];
    bool has_high = may_use(maker, FEATURE_CHAR_SIGN) && !domain->ascii && below(maker, 4);
    bool has_nul = may_hold_nul && may_use(maker, FEATURE_NUL_BYTE) && below(maker, 2);
    GString *text = pool_text();
    while (text->len < length) {
        guint64 way = below(maker, 4);
        if (way < 2 && has_high && (!domain->utf8 || text->len + 2 <= length)) {
            tag(maker, FEATURE_CHAR_SIGN);
            if (domain->utf8)
                g_string_append_unichar(text, (gunichar)between(maker, 0xc0, 0x17f));
            else
                g_string_append_c(text, (char)between(maker, 0x80, 0xff));
        } else if (way == 2 && has_nul) {
            tag(maker, FEATURE_NUL_BYTE);
            g_string_append_c(text, '\0');
        } else {
            g_string_append_c(text, alphabet[below(maker, strlen(alphabet))]);
        }
    }
    return text;
}

static const char *pointer_to(Maker *maker, const char *storage) {
    maker->is_constant &= !maker->taken;
    return maker->taken ? pool_format("tk_copy(%s, sizeof %s)", storage, storage)
                        : pool_format("(void *)%s", storage);
}

static const char *call_hook(Maker *maker, Hook hook) {
    tag(maker, FEATURE_SAMPLE);
    maker->is_constant = false;
    return pool_format("%s%s(%s)", hook.by_address ? "*" : "", hook.name,
                       hook.numbered ? integer_literal(below(maker, 16)) : "");
}

typedef struct {
    const char *pointer, *length;
} Span;

static Span make_span(Maker *maker, const Value *value, const Domain *domain) {
    bool is_bytes = value->kind == VALUE_BYTES;
    tag(maker, is_bytes ? FEATURE_BYTES : FEATURE_STRING);
    const char *literal, *storage = fresh_name(maker->composer, "text");
    if (domain->oneof.count) {
        literal = pick_one(maker, value, domain->oneof);
    } else {
        const GString *text =
            draw_text(maker, domain, draw_length(maker, domain, LONGEST_INPUT - 1), is_bytes);
        literal = c_literal(text->str, text->len);
    }
    long long alignment = domain->align ? (long long)constant(maker, domain->align) : 0;
    line(maker->composer, "static %schar %s[] = %s;",
         is_bytes ? pool_format("_Alignas(%lld) ", MAX(alignment, 16)) : "", storage, literal);
    return (Span){pointer_to(maker, storage), pool_format("sizeof %s - 1", storage)};
}

static const char *make_value(Maker *maker, const Value *value, const Domain *domain, int bit_width);

static const char *make_elements(Maker *maker, const Value *element, const Domain *domain, size_t count) {
    Domain inner = *domain;
    inner.min_length = inner.max_length = NULL;
    Names items = {0};
    while (items.count < count) PUSH(items, make_value(maker, element, &inner, -1));
    tag(maker, FEATURE_ARRAY);
    return pool_format("{%s}", names_join(items, ", "));
}

/* Static, so that its padding is zero and it outlives the subject. */
static void define(Maker *maker, const char *declaration, const char *name, const char *initializer) {
    if (maker->is_constant) {
        line(maker->composer, "static %s = %s;", declaration, initializer);
        return;
    }
    line(maker->composer, "static %s;", declaration);
    line(maker->composer, "__typeof__(%s) %s_made = %s;", name, name, initializer);
    line(maker->composer, "memcpy((void *)&%s, &%s_made, sizeof %s);", name, name, name);
}

static const Domain *field_domain(const Domain *domain, const char *name) {
    const Domain *inner = domain->field_by_name ? g_hash_table_lookup(domain->field_by_name, name) : NULL;
    return inner ? inner : &anything;
}

static Span make_slice(Maker *maker, const ValueField *field, const Domain *record) {
    Domain domain = *field_domain(record, field->name);
    const Domain *counts = field_domain(record, field->length->name);
    if (!domain.max_length) domain.min_length = counts->min, domain.max_length = counts->max;
    Wide most = MIN(range_of_type(field->length->value->type, field->length->bit_width).high, 8);
    size_t count = draw_length(maker, &domain, (size_t)most);
    const char *items = make_elements(maker, field->value->element, &domain, MAX(count, 1));
    const char *storage = fresh_name(maker->composer, "items");
    define(maker, pool_format("%s %s[%zu]", field->value->element->spelling, storage, MAX(count, 1)), storage,
           items);
    return (Span){pointer_to(maker, storage), pool_format("%zu", count)};
}

/* `key` makes the field `key_field`, so that the same few keys come up again. */
static const char *make_struct(Maker *maker, const Value *record, const Domain *domain, const char *key_field,
                               guint32 key) {
    Names members = {0}, lengths = {0};
    tag(maker, FEATURE_STRUCT);
    EACH (field, record->fields)
        if (field->length) PUSH(lengths, field->length->name);
    EACH (field, record->fields) {
        if (names_contain(lengths, field->name) || !*field->name) continue;
        guint64 outer = maker->random;
        if (same(field->name, key_field)) maker->random = key;
        if (field->length) {
            Span slice = make_slice(maker, field, domain);
            PUSH(members, pool_format(".%s = %s", field->name, slice.pointer));
            PUSH(members, pool_format(".%s = %s", field->length->name, slice.length));
        } else {
            PUSH(members, pool_format(".%s = %s", field->name,
                                      make_value(maker, field->value, field_domain(domain, field->name),
                                                 field->bit_width)));
        }
        if (same(field->name, key_field)) maker->random = outer;
    }
    return pool_format("{%s}", names_join(members, ", "));
}

static const char *make_value(Maker *maker, const Value *value, const Domain *domain, int bit_width) {
    if (value->hooks && value->hooks->generate.name) return call_hook(maker, value->hooks->generate);
    if (value_is_number(value)) return make_number(maker, value, domain, bit_width);
    if (value->kind == VALUE_STRING) return make_span(maker, value, domain).pointer;
    if (value->kind == VALUE_STRUCT) return make_struct(maker, value, domain, NULL, 0);
    if (value->kind == VALUE_POINTER) return pool_format("tk_tokens + %d", (int)below(maker, TOKEN_COUNT));
    size_t count = (size_t)ctype_resolve(value->type)->length;
    if (value->kind == VALUE_ARRAY) return make_elements(maker, value->element, domain, count);
    tag(maker, FEATURE_STRING);
    if (domain->oneof.count) return pick_one(maker, value, domain->oneof);
    size_t length = draw_length(maker, domain, count - 1);
    const GString *text = draw_text(maker, domain, MIN(length, count - 1), false);
    return c_literal(text->str, text->len);
}

static void declare_span(Maker *maker, const Role *role, const char *name) {
    Span span;
    if (role->sample.name) {
        const char *text = fresh_name(maker->composer, "text");
        line(maker->composer, "const char *%s = %s;", text, call_hook(maker, role->sample));
        span = (Span){pool_format(role->taken ? "tk_copy(%s, strlen(%s) + 1)" : "(void *)%s", text, text),
                      pool_format("strlen(%s)", text)};
    } else {
        span = make_span(maker, role->value, role->domain ? role->domain : &anything);
    }
    if (role_has_parts(role))
        define(maker,
               role->carrier ? ctype_declare(ctype_unqualified(role->local), name)
                             : pool_format("tk_span %s", name),
               name,
               pool_format("{.%s = %s, .%s = %s}", role_member(role, PART_PTR), span.pointer,
                           role_member(role, PART_LEN), span.length));
    else
        line(maker->composer, "char *%s = %s;", name, span.pointer);
}

void declare_input(Composer *composer, const Method *method, const Role *role, const char *name, guint32 seed,
                   guint32 key_seed) {
    Maker maker = {composer, seed, role->taken, true};
    const Value *value = role->value;
    if (value == &value_bytes || value == &value_string) {
        declare_span(&maker, role, name);
        return;
    }
    const Domain *domain = role->domain ? role->domain : &anything;
    bool is_keyed = method && method->key_field && value->kind == VALUE_STRUCT && !value->hooks;
    const char *initializer = role->sample.name ? call_hook(&maker, role->sample)
                              : is_keyed ? make_struct(&maker, value, domain, method->key_field, key_seed)
                                         : make_value(&maker, value, domain, -1);
    if (value_is_number(value)) tag(&maker, features_of_number(role->local));
    define(&maker, ctype_declare(ctype_unqualified(role->local), name), name, initializer);
}

size_t choose_amount(Composer *composer, const Role *role, size_t least, size_t most) {
    Maker maker = {composer, choose(composer, G_MAXUINT32), false, true};
    const Domain *domain = role ? role->domain : NULL;
    if (domain && domain->oneof.count)
        return (size_t)constant(&maker, pick_one(&maker, role->value, domain->oneof));
    Range range = {least, most};
    if (domain && domain->max)
        range = narrowed(range_of_domain(&maker, domain->min, domain->max), least, most);
    return (size_t)between(&maker, range.low, MIN(range.high, range.low + (Wide)most));
}
