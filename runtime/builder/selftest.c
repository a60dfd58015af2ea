/* A builder's self-test: each setter changes its field and no other, and copies share nothing. */
#include "builder/builder.h"

#include "core/cases.h"
#include "value/value.h"

#include <string.h>

typedef struct trial {
    tk_test *t;
    const tk_builder_selftest *selftest;
    const tk_builder_probe *probe; /* NULL while no setter is being tried */
    const tk_builder_member *member;
    tk_builder *builder;
} trial;

static void demand(const trial *now, bool holds, const char *otherwise) {
    if (holds) return;
    tk_fail_at(now->t, now->selftest->origin, "%s: %s",
               now->probe ? now->probe->setter : now->selftest->label, otherwise);
}

static void expect_equal(const trial *now, const tk_type *type, const void *got, const void *want) {
    if (!tk_sample_is_comparable(type) || tk_value_equal(type, got, want)) return;
    tk_text text = {0};
    tk_text_format(&text, "%s did not build what it was given\n", now->probe->setter);
    tk_value_diff(type, got, want, now->member->path, &text);
    tk_test_fail_with(now->t, now->selftest->origin, &text);
}

/* Lets the field in `draft` be as it is in `before`. */
static void restore(const trial *now, const tk_field *field, char *draft, const char *before) {
    if (!field) return;
    size_t start = now->member->owner_offset + field->offset;
    const unsigned char *mask = field->bits;
    for (size_t at = 0; mask && at < now->member->owner->size; at++)
        draft[start + at] = (char)((draft[start + at] & ~mask[at]) | (before[start + at] & mask[at]));
    if (!mask) memcpy(draft + start, before + start, field->type->size);
}

/* Calls the setter, and returns the value that is built then. */
static const char *apply(const trial *now, tk_builder_arguments arguments) {
    const tk_builder *builder = now->builder;
    size_t size = builder->flexible ? builder->flexible->list->offset : builder->described->type->size;
    const char *before = memcpy(tk_alloc(now->t, builder->described->type->size), builder->draft, size);
    demand(now, now->probe->call(now->builder, arguments) == builder, "it did not return its builder");
    char *after = memcpy(tk_alloc(now->t, builder->described->type->size), builder->draft, size);
    const tk_builder_list *list = now->member->list ? now->member->list : now->member->sizes;
    const tk_field *changed[] = {now->member->field, list ? list->field : NULL, list ? list->length : NULL,
                                 list ? list->capacity : NULL};
    for (size_t index = 0; index < TK_COUNT(changed); index++) restore(now, changed[index], after, before);
    demand(now, memcmp(after, before, size) == 0, "it changed another field");
    return now->selftest->build(builder);
}

typedef struct refusal {
    const trial *outer;
    tk_builder_arguments arguments;
} refusal;

static void call_wrongly(tk_test *t, void *context) {
    const refusal *wrong = context;
    wrong->outer->probe->call(wrong->outer->selftest->make(t), wrong->arguments);
}

static void expect_refusal(const trial *now, tk_builder_arguments arguments, const char *reason) {
    tk_rejects_at(now->t, now->selftest->origin, call_wrongly, &(refusal){now, arguments}, reason,
                  now->probe->setter);
}

static const char *text_of(const trial *now, size_t length) {
    return memset(tk_alloc(now->t, length + 1), 'x', length);
}

/* A sample that the field can take, in the form that its setter does. */
static const void *argument_for(const trial *now, const tk_type *owner, const tk_field *field,
                                unsigned number) {
    if (field->type->kind == TK_KIND_SLICE) return number % 2 ? "a" : "b";
    void *sample = tk_builder_sample(now->builder, field->type, number);
    if (field->bits) {
        tk_wide whole = tk_integer_load(field->type, sample);
        tk_integer_store(field->type,
                         tk_wide_truncate(whole, tk_field_width(owner, field), field->type->is_signed),
                         sample);
    }
    return sample;
}

static void try_length(const trial *now) {
    const tk_field *field = now->member->field;
    for (size_t count = 2; count--;) {
        tk_wide given = 0, scratch = 0;
        tk_integer_store(field->type, count, &given);
        const char *built = apply(now, (tk_builder_arguments){.given = &given});
        expect_equal(now, field->type, now->probe->reach(built, &scratch), &given);
    }
}

static void try_set(const trial *now) {
    const tk_field *field = now->member->field;
    const tk_type *type = field->type;
    for (unsigned number = 1; number <= 2; number++) {
        tk_wide scratch = 0;
        const void *given = argument_for(now, now->member->owner, field, number);
        const void *got = now->probe->reach(apply(now, (tk_builder_arguments){.given = given}), &scratch);
        expect_equal(now, type, got, given);
        if (type->kind == TK_KIND_STRING && !type->hooks)
            demand(now, tk_pointer_load(got) != tk_pointer_load(given), "it did not copy the string");
    }
    unsigned width = tk_field_width(now->member->owner, field);
    if (width && type->kind != TK_KIND_BOOL && width < type->size * CHAR_BIT) {
        tk_wide wide = 0;
        tk_integer_store(type, (tk_wide)1 << width, &wide);
        expect_refusal(now, (tk_builder_arguments){.given = &wide}, "does not fit");
    }
    if (type->kind == TK_KIND_TEXT && !type->hooks)
        expect_refusal(now, (tk_builder_arguments){.given = text_of(now, type->size)}, "with its NUL");
}

/* The first `count` elements of a built value, which must have just so many if it counts them. */
static tk_elements built_elements(const trial *now, const char *built, size_t count) {
    const tk_builder_list *list = now->member->list;
    const void *field = now->probe->reach(built, NULL);
    if (list->length)
        demand(now,
               tk_count_load(now->member->owner, list->length, built + now->member->owner_offset) == count,
               "it left a wrong length");
    return (tk_elements){list->element,
                         list->storage == TK_STORED_APART ? tk_pointer_load(field) : (void *)field, count};
}

static size_t fixed_count(const trial *now) {
    const tk_builder_list *list = now->member->list;
    return list->storage == TK_STORED_INLINE ? list->field->type->size / list->element->size : 0;
}

/* Two elements, where the array and its length allow so many. */
static size_t trial_count(const trial *now) {
    const tk_field *length = now->member->list->length;
    void *scratch = tk_alloc(now->t, now->member->owner->size);
    return fixed_count(now) == 1 || (length && !tk_count_store(now->member->owner, length, 2, scratch)) ? 1
                                                                                                        : 2;
}

static void empty(const trial *now) { tk_builder_set_items(now->builder, now->probe->member, NULL, 0); }

static void try_items(const trial *now) {
    tk_type array = tk_array_of(now->member->list->element, trial_count(now));
    array.alignment = array.element->alignment;
    for (unsigned number = 1; number <= 2; number++) {
        const void *given = tk_builder_sample(now->builder, &array, number);
        const char *built = apply(now, (tk_builder_arguments){.given = given, .amount = array.count});
        const void *got = built_elements(now, built, array.count).start;
        demand(now, got != given, "it did not copy the elements");
        expect_equal(now, &array, got, given);
    }
    if (fixed_count(now))
        expect_refusal(now, (tk_builder_arguments){.amount = fixed_count(now) + 1}, "do not fit");
}

static void try_string(const trial *now) {
    const char *built = apply(now, (tk_builder_arguments){.given = "x"});
    const char *got = now->member->list ? built_elements(now, built, 1).start
                                        : tk_pointer_load(now->probe->reach(built, NULL));
    demand(now, got && *got == 'x', "it did not build the bytes of the string");
    if (now->member->list && fixed_count(now))
        expect_refusal(now, (tk_builder_arguments){.given = text_of(now, fixed_count(now) + 1)},
                       "do not fit");
}

/* One element after another, by position or at the end. */
static void try_elements(const trial *now) {
    const tk_type *type = now->member->list->element;
    const void *given = NULL;
    empty(now);
    for (size_t index = 0; index < trial_count(now); index++) {
        given = tk_builder_sample(now->builder, type, (unsigned)index + 1);
        const char *built = apply(now, (tk_builder_arguments){.given = given, .amount = index});
        expect_equal(now, type, tk_element(built_elements(now, built, index + 1), index), given);
    }
    if (now->probe->verb == TK_BUILDER_SET_AT)
        expect_refusal(now, (tk_builder_arguments){.given = given, .amount = fixed_count(now)}, "is outside");
}

static void expect_part(const trial *now, const void *entry, const tk_field *field, const void *given) {
    const tk_type *owner = now->member->list->element;
    tk_wide scratch = 0;
    if (field->type->kind != TK_KIND_SLICE) {
        expect_equal(now, field->type, tk_field_open(owner, field, entry, &scratch), given);
        return;
    }
    tk_elements bytes = tk_slice_elements(owner, field, entry);
    demand(now, bytes.count == strlen(given) && memcmp(bytes.start, given, bytes.count) == 0,
           "it did not build the bytes of the string");
}

/* The same key twice leaves one entry, with the later value. */
static void try_entry(const trial *now) {
    const tk_builder_list *list = now->member->list;
    const void *key = argument_for(now, list->element, list->key, 1);
    empty(now);
    for (unsigned number = 1; number <= 1U + tk_sample_is_comparable(list->key->type); number++) {
        const void *given = argument_for(now, list->element, list->value, number);
        const void *entry = built_elements(now, apply(now, (tk_builder_arguments){key, given, 0}), 1).start;
        expect_part(now, entry, list->key, key);
        expect_part(now, entry, list->value, given);
    }
}

static void try_entries(const trial *now) {
    const tk_builder_list *list = now->member->list;
    const void *given = tk_builder_sample(now->builder, list->element, 1);
    empty(now);
    for (unsigned round = 1; round <= 1U + tk_sample_is_comparable(list->element); round++) {
        const char *built = apply(now, (tk_builder_arguments){.given = given, .amount = 1});
        expect_equal(now, list->element, built_elements(now, built, 1).start, given);
    }
}

static void run_member(tk_test *t, const void *context) {
    static void (*const trials[])(const trial *) = {[TK_BUILDER_SET] = try_set,
                                                    [TK_BUILDER_SET_ITEMS] = try_items,
                                                    [TK_BUILDER_SET_STRING] = try_string,
                                                    [TK_BUILDER_SET_AT] = try_elements,
                                                    [TK_BUILDER_APPEND] = try_elements,
                                                    [TK_BUILDER_SET_ENTRY] = try_entry,
                                                    [TK_BUILDER_SET_ENTRIES] = try_entries};
    trial now = *(const trial *)context;
    const tk_builder_probe *end = now.selftest->probes + now.selftest->probe_count;
    now.t = t;
    for (size_t member = now.probe->member; now.probe != end && now.probe->member == member; now.probe++) {
        now.builder = now.selftest->make(t);
        (now.member->sizes ? try_length : trials[now.probe->verb])(&now);
    }
}

/* Whether two built values are equal, and have no string or list in common. */
static void expect_copy(trial now, const char *copy, const char *original) {
    demand(&now, copy != original, "two builds gave one object");
    for (size_t index = 0; index < now.selftest->probe_count; index++) {
        now.probe = &now.selftest->probes[index];
        now.member = &now.selftest->described->members[now.probe->member];
        const tk_field *field = now.member->field;
        if (!field || now.member->in_union || field->type->hooks) continue;
        tk_wide scratch[2] = {0};
        const void *got = now.probe->reach(copy, &scratch[0]),
                   *want = now.probe->reach(original, &scratch[1]);
        bool is_apart = now.member->list && now.member->list->storage == TK_STORED_APART;
        if (is_apart || field->type->kind == TK_KIND_STRING)
            demand(&now, tk_pointer_load(got) != tk_pointer_load(want) || !tk_pointer_load(want),
                   "a copy shares this field's memory");
        if (!is_apart && (tk_type_is_flat(field->type) || field->type->kind == TK_KIND_STRING))
            expect_equal(&now, field->type, got, want);
    }
}

typedef struct change {
    const void *sample;
    size_t size;
} change;

void tk_builder_selftest_change(void *object, void *context) {
    const change *wanted = context;
    memcpy(object, wanted->sample, wanted->size);
}

static void run_copies(tk_test *t, const void *context) {
    const tk_builder_selftest *selftest = context;
    trial now = {t, selftest, .builder = selftest->make(t)};
    const char *defaults = selftest->build(now.builder);
    tk_builder *clone = selftest->duplicate(now.builder);

    tk_type whole = *selftest->described->type;
    whole.hooks = NULL;
    char *sample = tk_builder_sample(now.builder, &whole, 1);
    const tk_builder_list *flexible = now.builder->flexible ? now.builder->flexible->list : NULL;
    if (flexible && flexible->length) tk_count_store(&whole, flexible->length, 0, sample);
    change wanted = {sample, flexible ? flexible->offset : whole.size};
    demand(&now, selftest->mutate(now.builder, &wanted) == now.builder, "mutate did not return its builder");

    const char *built = selftest->build(now.builder);
    expect_copy(now, built, sample);
    expect_copy(now, selftest->build(now.builder), built);
    expect_copy(now, selftest->build(clone), defaults);
    expect_copy(now, selftest->build(selftest->duplicate(now.builder)), built);
    if (selftest->from) expect_copy(now, selftest->build(selftest->from(t, built)), built);
}

static void add_case(tk_case_list *list, const tk_builder_selftest *selftest, const char *check,
                     const char *path, tk_case added) {
    const char **labels = (const char **)tk_arena_alloc(&list->arena, 3 * sizeof(const char *), 0);
    labels[0] = "selftest";
    labels[1] = selftest->label;
    tk_text name = {0};
    tk_text_format(&name, "builder/%s/%s%s", selftest->label, check, path);
    tk_arena_defer(&list->arena, NULL, name.data);
    tk_case_list_add(list, (tk_case){name.data, labels, selftest->origin, added.run, added.context});
}

static void list_cases(tk_case_list *list, const void *context) {
    const tk_builder_selftest *selftest = context;
    add_case(list, selftest, "copies", "", (tk_case){.run = run_copies, .context = selftest});
    for (size_t index = 0; index < selftest->probe_count; index++) {
        const tk_builder_probe *probe = &selftest->probes[index];
        if (index && probe[-1].member == probe->member) continue;
        trial *first = tk_arena_alloc(&list->arena, sizeof *first, 0);
        *first = (trial){
            .selftest = selftest, .probe = probe, .member = &selftest->described->members[probe->member]};
        add_case(list, selftest, "set/", first->member->path, (tk_case){.run = run_member, .context = first});
    }
}

void tk_builder_selftest_register(const tk_builder_selftest *selftest) {
    tk_cases_register(list_cases, selftest);
}
