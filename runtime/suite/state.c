/* A subject's state and a call's outcome as text, so that they can be compared and shown. */
#include "suite/world.h"

#include "subject/fixture.h"
#include "value/scalar.h"
#include "value/value.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *tk_outcome_text(const tk_method *method, tk_outcome outcome) {
    tk_text text = {0};
    tk_text_add(&text, tk_status_name(outcome.status));
    if (outcome.has_result) tk_text_format(&text, " (%lld)", outcome.result);
    for (size_t i = 0; i < method->call.role_count; i++) {
        if (!outcome.outputs[i]) continue;
        tk_text_format(&text, ", %s = ", method->call.roles[i].name);
        tk_value_print(method->call.roles[i].type, outcome.outputs[i], &text);
    }
    return tk_kept(&text);
}

bool tk_outcome_number(tk_outcome outcome, long double *number) {
    const tk_type *type = outcome.type;
    if (!type) *number = (long double)outcome.result;
    if (!type || !outcome.value || type->kind > TK_KIND_ENUM) return !type && outcome.has_result;
    if (type->kind == TK_KIND_FLOAT) {
        *number = tk_float_load(type, outcome.value);
        return true;
    }
    tk_wide wide = tk_integer_load(type, outcome.value);
    *number = tk_wide_is_negative(type, wide) ? -(long double)-wide : (long double)wide;
    return true;
}

static void read_into(tk_world *world, const tk_method *method, tk_inputs inputs, const char *argument,
                      tk_text *into) {
    tk_outcome outcome = tk_instance_call(world->instance, method, inputs);
    tk_text_format(into, "%s(%s): %s\n", method->name, argument, tk_outcome_text(method, outcome));
}

static void read_map(tk_world *world, tk_map *map, tk_text *into) {
    for (const tk_entry *entry = map->entries; entry < map->entries + map->count; entry++) {
        const tk_method *reader =
            entry->presence == TK_PRESENT || tk_method_can_fail(map->reader) ? map->reader : map->asker;
        if (reader)
            read_into(world, reader, (tk_inputs){.key = entry->key}, tk_map_key_text(map, entry), into);
    }
}

static bool takes_inputs(const tk_method *method) {
    for (size_t i = 0; i < method->call.role_count; i++)
        if (method->call.roles[i].passing == TK_PASS_INPUT && !method->call.roles[i].partitions) return true;
    return false;
}

static bool has_word(const char *name, const char *word, size_t length) {
    for (const char *at = name; *at; at++) {
        bool starts =
            at == name || at[-1] == '_' || (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
        if (starts && strncasecmp(at, word, length) == 0 && !islower((unsigned char)at[length])) return true;
    }
    return false;
}

bool tk_method_is_named(const tk_method *method, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
        if (has_word(method->name, words, length)) return true;
    return false;
}

/* A call that has no effect may still record its error, or leave more room than there was. */
static bool shows_state(const tk_world *world, const tk_method *method) {
    if (tk_method_is_named(method, "err error errors errno errcode errmsg strerror cap capacity allocated"))
        return false;
    return tk_world_nature(world, method) == TK_NATURE_READS && !takes_inputs(method) &&
           !method->call.callback && !tk_source_exemption(world->instance->source, method).shape;
}

/* Other getters may count calls or tell the time, so they serve only where no verb does. */
static bool read_all(tk_world *world, tk_text *into) {
    const tk_interface *interface = world->instance->source.interface;
    bool any = false;
    for (size_t i = 0; i < world->map_count; i++) {
        any |= world->maps[i]->reader != NULL;
        read_map(world, world->maps[i], into);
    }
    for (int by_nature = 0; by_nature < 2 && !(by_nature && any); by_nature++)
        for (const tk_method *method = interface->methods;
             method < interface->methods + interface->method_count; method++) {
            bool reads = by_nature ? shows_state(world, method)
                                   : method->verb == TK_VERB_COUNT ||
                                         (method->verb == TK_VERB_PEEK && tk_method_can_fail(method));
            if (!reads || !tk_instance_offers(world->instance, method)) continue;
            if (by_nature)
                tk_test_hint(world->t, "the state is what the getters give; an 'observe' hook can leave out "
                                       "what may change");
            read_into(world, method, (tk_inputs){0}, "", into);
            any = true;
        }
    return any;
}

const char *tk_world_state(tk_world *world) {
    static tk_text text; /* static, so that a hook that fails does not leak it */
    tk_text_truncate(&text, 0);
    tk_fixture_observe_into(&text);
    bool observed = tk_instance_hook(world->instance, "observe", NULL);
    tk_fixture_observe_into(NULL);
    if (!observed && !read_all(world, &text)) return NULL;
    tk_text copy = {0};
    tk_text_add(&copy, tk_text_string(&text));
    return tk_kept(&copy);
}

const char *tk_world_require_state(tk_world *world) {
    const char *state = tk_world_state(world);
    if (!state) TK_REQUIRE_HOOKS(world->instance, "observe");
    return state;
}

/* Where the two first differ, or NULL. */
static const char *difference(const char *left, const char *right, const char **in_right) {
    static const char address[] = "(void *)0x";
    for (; *left == *right && *left; left++, right++) {
        if (strncmp(left, address, sizeof address - 1) != 0 ||
            strncmp(right, address, sizeof address - 1) != 0)
            continue;
        left += sizeof address - 2 + strspn(left + sizeof address - 1, "0123456789abcdef");
        right += sizeof address - 2 + strspn(right + sizeof address - 1, "0123456789abcdef");
    }
    *in_right = right;
    return *left == *right ? NULL : left;
}

bool tk_same_text(const char *left, const char *right) {
    return !left || !right || !difference(left, right, &right);
}

static void add_line(tk_text *into, const char *label, const char *text, const char *at) {
    while (at > text && at[-1] != '\n') at--;
    tk_text_format(into, "\n  %s %.*s", label, *at ? (int)strcspn(at, "\n") : 16, *at ? at : "nothing more");
}

void tk_expect_same(tk_test *t, const char *got, const char *wanted, const char *format, ...) {
    const char *in_wanted = NULL, *in_got = got && wanted ? difference(got, wanted, &in_wanted) : NULL;
    if (!in_got) return;
    tk_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    add_line(&message, "got: ", got, in_got);
    add_line(&message, "want:", wanted, in_wanted);
    tk_test_fail_with(t, t->origin, &message);
}
