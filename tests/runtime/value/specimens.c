/* The specimens' descriptions and oracles. */
#include "specimens.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

#define SCALAR(spelling, what, ...) \
    { .name = #spelling, .kind = TK_KIND_##what, .size = sizeof(spelling), __VA_ARGS__ }
#define BITS(owner, member, described, ones)                                               \
    {                                                                                      \
        .name = #member, .type = &(described), .bits = &(const owner) { .member = (ones) } \
    }

const tk_type bool_type = SCALAR(_Bool, BOOL, );
const tk_type int8_type = SCALAR(signed char, INTEGER, .is_signed = true);
const tk_type uint8_type = SCALAR(unsigned char, INTEGER, );
const tk_type int_type = SCALAR(int, INTEGER, .is_signed = true);
static const tk_type unsigned_type = SCALAR(unsigned, INTEGER, );
static const tk_type size_type = SCALAR(size_t, INTEGER, );
const tk_type int64_type = SCALAR(int64_t, INTEGER, .is_signed = true);
const tk_type uint64_type = SCALAR(uint64_t, INTEGER, );
const tk_type int128_type = SCALAR(__int128, INTEGER, .is_signed = true);
const tk_type uint128_type = SCALAR(unsigned __int128, INTEGER, );
const tk_type float_type = SCALAR(float, FLOAT, );
const tk_type double_type = SCALAR(double, FLOAT, );
const tk_type long_double_type = SCALAR(long double, FLOAT, );
const tk_type label_type = SCALAR(label, TEXT, );
const tk_type pointer_type = SCALAR(void *, POINTER, );
const tk_type grid_type = SCALAR(int[3], ARRAY, .count = 3, .element = &int_type);

static const tk_enumerator colors[] = {{"COLOR_NONE", COLOR_NONE},
                                       {"COLOR_RED", COLOR_RED},
                                       {"COLOR_GREEN", COLOR_GREEN},
                                       {"COLOR_BLUE", COLOR_BLUE}};
const tk_type color_type =
    SCALAR(enum color, ENUM, .is_signed = true, .count = COUNT(colors), .enumerators = colors);

static const tk_field point_fields[] = {FIELD(struct point, x, int8_type, ),
                                        FIELD(struct point, y, int64_type, )};
const tk_type point_type = STRUCT(struct point, point_fields, );

static const tk_field flags_fields[] = {
    BITS(struct flags, low, unsigned_type, 7),
    BITS(struct flags, delta, int_type, -1),
    BITS(struct flags, on, bool_type, true),
    BITS(struct flags, tint, color_type, COLOR_NONE),
    BITS(struct flags, wide, uint64_type, 0xffffffffff),
};
const tk_type flags_type = STRUCT(struct flags, flags_fields, );

static const tk_field user_fields[] = {
    FIELD(struct user, name, tk_type_string, ), FIELD(struct user, nick, label_type, ),
    FIELD(struct user, home, point_type, ),     FIELD(struct user, score, long_double_type, ),
    FIELD(struct user, grid, grid_type, ),      FIELD(struct user, photo, tk_type_bytes, ),
};
const tk_type user_type = STRUCT(struct user, user_fields, );

static const tk_type string_slice = SCALAR(char **, SLICE, .element = &tk_type_string);
static const tk_type point_slice = SCALAR(struct point *, SLICE, .element = &point_type);
static const tk_field table_fields[3] = {
    FIELD(struct table, keys, string_slice, .length = &table_fields[2]),
    FIELD(struct table, points, point_slice, .length = &table_fields[2]),
    BITS(struct table, count, unsigned_type, 31),
};
const tk_type table_type = STRUCT(struct table, table_fields, );

static const tk_type byte_slice = SCALAR(unsigned char *, SLICE, .element = &uint8_type);
static const tk_field blob_fields[2] = {FIELD(struct blob, data, byte_slice, .length = &blob_fields[1]),
                                        FIELD(struct blob, size, int8_type, )};
const tk_type blob_type = STRUCT(struct blob, blob_fields, );

static const tk_type tree_slice = SCALAR(struct tree *, SLICE, .element = &tree_type);
static const tk_field tree_fields[3] = {FIELD(struct tree, children, tree_slice, .length = &tree_fields[1]),
                                        FIELD(struct tree, count, size_type, ),
                                        FIELD(struct tree, leaf, int_type, )};
const tk_type tree_type = STRUCT(struct tree, tree_fields, );

static const tk_field cell_fields[] = {FIELD(union cell, whole, int64_type, .overlaps = true),
                                       FIELD(union cell, text, tk_type_string, .overlaps = true),
                                       FIELD(union cell, real, float_type, .overlaps = true)};
const tk_type cell_type = STRUCT(union cell, cell_fields, );

static const tk_type flexible_type = {.kind = TK_KIND_ARRAY, .element = &int_type};
static const tk_field packet_fields[] = {
    FIELD(struct packet, kind, int8_type, ), FIELD(struct packet, note, tk_type_string, ),
    FIELD(struct packet, weight, double_type, ), FIELD(struct packet, tail, flexible_type, )};
const tk_type packet_type = STRUCT(struct packet, packet_fields, );

static bool is_utf8(const char *text, size_t length) {
    static iconv_t converter;
    if (!converter) converter = iconv_open("WCHAR_T", "UTF-8");
    wchar_t wide[512];
    char *in = (char *)text;
    char *out = (char *)wide;
    size_t room = sizeof wide;
    return iconv(converter, &in, &length, &out, &room) == 0;
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 128) text++;
    return !*text;
}

static bool is_zero_after_text(const label text) {
    size_t length = strnlen(text, sizeof(label));
    return length < sizeof(label) && memcmp(text + length, (label){0}, sizeof(label) - length) == 0;
}

static bool table_holds(const struct table *table) {
    for (unsigned index = 0; index < table->count; index++)
        if (!is_ascii(table->keys[index]) || table->points[index].x < 0 || table->points[index].x > 9)
            return false;
    return table->count >= 2 && table->count <= 20;
}

static bool blob_holds(const struct blob *blob) {
    for (int index = 0; index < blob->size; index++)
        if (blob->data[index] > 127) return false;
    return blob->size >= 0 && blob->data;
}

static size_t count_nodes(const struct tree *tree) {
    size_t nodes = 1;
    for (size_t index = 0; index < tree->count; index++) nodes += count_nodes(&tree->children[index]);
    return nodes;
}

#define WITHIN(number, least, most) ((number) >= (least) && (number) <= (most))
#define ORACLE(name, type, condition)     \
    static bool name(const void *value) { \
        __typeof__(type) v;               \
        memcpy(&v, value, sizeof v);      \
        return condition;                 \
    }

ORACLE(truth, unsigned char, v <= 1)
ORACLE(around_zero, int, WITHIN(v, -5, 5))
ORACLE(negative_tens, int, WITHIN(v, -9995, -11) && v % 10 == 0)
ORACLE(sector, uint64_t, v % 512 == 0)
ORACLE(thirds, signed char, v % 3 == 0)
ORACLE(topmost, uint64_t, v >= UINT64_MAX - 2000)
ORACLE(small_prime, int, v == 2 || v == 3 || v == 7)
ORACLE(finite_float, float, isfinite(v))
ORACLE(finite_double, double, isfinite(v))
ORACLE(finite_long_double, long double, isfinite(v))
ORACLE(fraction, float, WITHIN(v, 0.1F, 0.3F))
ORACLE(astronomic, double, WITHIN(v, 1e300, 1e301))
ORACLE(declared, enum color, v == COLOR_NONE || v == COLOR_RED || v == COLOR_GREEN || v == COLOR_BLUE)
ORACLE(warm, enum color, v == COLOR_RED || v == COLOR_GREEN)
ORACLE(any_string, char *, v != NULL)
ORACLE(short_ascii, char *, is_ascii(v) && WITHIN(strlen(v), 1, 20))
ORACLE(utf8_string, char *, is_utf8(v, strlen(v)))
ORACLE(tight_utf8, char *, is_utf8(v, strlen(v)) && WITHIN(strlen(v), 4, 7))
ORACLE(verb, char *, strcmp(v, "get") == 0 || strcmp(v, "put") == 0)
ORACLE(terminated, label, is_zero_after_text(v))
ORACLE(any_bytes, tk_bytes, v.ptr &&v.cap == v.len)
ORACLE(digest, tk_bytes, v.len == 20)
ORACLE(blocks, tk_bytes, WITHIN(v.len, 1, 1000) && v.len % 64 == 0 && (uintptr_t)v.ptr % 64 == 0)
ORACLE(triples, tk_bytes, v.len % 3 == 0 && (uintptr_t)v.ptr % 3 == 0 && is_utf8(v.ptr, v.len))
ORACLE(digits, int[3], WITHIN(v[0], 0, 9) && WITHIN(v[1], 0, 9) && WITHIN(v[2], 0, 9))
ORACLE(valid_flags, struct flags,
       v.delta >= -20 && (v.tint == COLOR_NONE || v.tint == COLOR_RED || v.tint == COLOR_GREEN))
ORACLE(valid_user, struct user,
       WITHIN(strlen(v.name), 2, 5) && is_zero_after_text(v.nick) && WITHIN(v.home.y, 10, 20) &&
           (uintptr_t)v.photo.ptr % 32 == 0 && v.photo.len % 32 == 0)
ORACLE(valid_table, struct table, table_holds(&v))
ORACLE(valid_blob, struct blob, blob_holds(&v))
ORACLE(modest_tree, struct tree, count_nodes(&v) < 4000)
ORACLE(valid_cell, union cell, WITHIN(v.real, 1, 2))

#define FIELDS(list) .fields = (list), .field_count = COUNT(list)
static const tk_domain of_flags[] = {{.field = "delta", RANGE(int, -20, 1000)}};
static const tk_domain of_home[] = {{.field = "y", RANGE(int64_t, 10, 20)}};
static const tk_domain of_user[] = {
    {.field = "name", LENGTH(2, 5)}, {.field = "home", FIELDS(of_home)}, {.field = "photo", .align = 32}};
static const tk_domain of_point[] = {{.field = "x", RANGE(signed char, 0, 9)}};
static const tk_domain of_table[] = {{.field = "keys", LENGTH(2, 100), .ascii = true},
                                     {.field = "points", LENGTH(0, 20), FIELDS(of_point)}};
static const tk_domain of_cell[] = {{.field = "real", RANGE(float, 1, 2)}};

const specimen specimens[] = {
    {"bool", &bool_type, truth, {0}},
    {"int8", &int8_type, NULL, {0}},
    {"int64", &int64_type, NULL, {0}},
    {"uint64", &uint64_type, NULL, {0}},
    {"int128", &int128_type, NULL, {0}},
    {"uint128", &uint128_type, NULL, {0}},
    {"around zero", &int_type, around_zero, {RANGE(int, -5, 5)}},
    {"negative tens", &int_type, negative_tens, {RANGE(int, -9995, -11), .align = 10}},
    {"sector", &uint64_type, sector, {.align = 512}},
    {"thirds", &int8_type, thirds, {.align = 3}},
    {"topmost", &uint64_type, topmost, {.min = &(const uint64_t){UINT64_MAX - 2000}}},
    {"small prime", &int_type, small_prime, {RANGE(int, 0, 10), ONEOF(int, 2, 3, 11, 7)}},
    {"float", &float_type, finite_float, {0}},
    {"double", &double_type, finite_double, {0}},
    {"long double", &long_double_type, finite_long_double, {0}},
    {"fraction", &float_type, fraction, {RANGE(float, 0.1F, 0.3F)}},
    {"astronomic", &double_type, astronomic, {RANGE(double, 1e300, 1e301)}},
    {"color", &color_type, declared, {0}},
    {"warm", &color_type, warm, {RANGE(int, 0, 50)}},
    {"string", &tk_type_string, any_string, {0}},
    {"short ascii", &tk_type_string, short_ascii, {LENGTH(1, 20), .ascii = true}},
    {"utf8", &tk_type_string, utf8_string, {.utf8 = true}},
    {"tight utf8", &tk_type_string, tight_utf8, {LENGTH(4, 7), .utf8 = true}},
    {"verb", &tk_type_string, verb, {ONEOF(char *, "get", "put")}},
    {"label", &label_type, terminated, {0}},
    {"bytes", &tk_type_bytes, any_bytes, {0}},
    {"digest", &tk_type_bytes, digest, {LENGTH(20, 20)}},
    {"blocks", &tk_type_bytes, blocks, {LENGTH(1, 1000), .align = 64}},
    {"triples", &tk_type_bytes, triples, {.align = 3, .utf8 = true}},
    {"digits", &grid_type, digits, {RANGE(int, 0, 9)}},
    {"flags", &flags_type, valid_flags, {FIELDS(of_flags)}},
    {"user", &user_type, valid_user, {FIELDS(of_user)}},
    {"table", &table_type, valid_table, {FIELDS(of_table)}},
    {"blob", &blob_type, valid_blob, {.ascii = true}},
    {"tree", &tree_type, modest_tree, {0}},
    {"cell", &cell_type, NULL, {0}},
    {"real cell", &cell_type, valid_cell, {FIELDS(of_cell)}},
    {"packet", &packet_type, NULL, {0}},
};

const size_t specimen_count = COUNT(specimens);

samples samples_of(const specimen *of, uint64_t seed, size_t related, tk_arena *arena) {
    tk_random random = tk_random_from_seed(seed);
    tk_generator generator = {of->type, &of->domain, &random, arena};
    samples all = {0};
    void *next = tk_value_new(of->type, arena);
    for (size_t index = 0; index < 4; index++, next = tk_value_new(of->type, arena))
        tk_value_plain(&generator, all.values[all.count++] = next);
    for (size_t index = 0; tk_value_edge(&generator, index, next);
         index++, next = tk_value_new(of->type, arena))
        all.values[all.count++] = next;
    if (related > all.count) related = all.count;
    for (size_t base = 0; base < related; base++)
        for (size_t index = 0; tk_value_relative(&generator, all.values[base], index, next);
             index++, next = tk_value_new(of->type, arena))
            all.values[all.count++] = next;
    return all;
}
