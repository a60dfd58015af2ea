/* The life of a stub: making it, using it from a test, and verifying it when that ends. */
#include "stub/watcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const tk_type tk_type_address = {.name = "void *", .kind = TK_KIND_POINTER, .size = sizeof(void *)};
const tk_type tk_type_byte = {.name = "unsigned char", .kind = TK_KIND_INTEGER, .size = 1};

typedef void any_function(void);
typedef struct {
    char bytes[16];
} any_result;

/* The layout of every generated struct of options. */
typedef struct {
    TK_STUB_OPTIONS;
    void *delegate;
    TK_METHOD_OPTIONS(any_function, any_result) on[];
} stub_options;

static tk_lock registries;

void tk_stub_misuse(tk_origin origin, const char *format, ...) {
    TK_RUNTIME_SCOPE;
    tk_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    tk_test *t = tk_test_current();
    if (!t) {
        if (origin.file) (void)fprintf(stderr, "%s:%u: ", origin.file, origin.line);
        (void)fprintf(stderr, "%s\n", message.data);
        (void)fflush(NULL);
        _exit(EXIT_FAILURE);
    }
    tk_test_record(t, origin, "%s", message.data);
    tk_text_free(&message);
    tk_test_stop(t);
}

void tk_stub_refuse(tk_stub *stub, tk_origin origin, const char *format, ...) {
    tk_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    tk_test *t = stub->t;
    if (t) tk_test_record(t, origin, "%s", message.data);
    tk_text_free(&message);
    /* Once the lock is gone, only the test's own thread can be sure that the test still exists. */
    bool stops = t && pthread_equal(t->thread, pthread_self());
    tk_lock_release(&stub->lock);
    if (stops) tk_test_stop(t);
}

void tk_stub_misfit(tk_origin origin, long double given, long double kept) {
    tk_stub_misuse(origin, "%.0Lf does not fit the type that it is given for, and would become %.0Lf", given,
                   kept);
}

static bool is_left_out(const tk_method_stub *method) {
    const char *setting = getenv("TESTKIT_INTEGRATION");
    return method->info->rules && method->info->rules->integration_only && !method->stub->ignores_rules &&
           !(setting && strcmp(setting, "1") == 0);
}

bool tk_stub_open(tk_method_stub *method, tk_origin origin) {
    tk_stub *stub = method->stub;
    tk_lock_take(&stub->lock);
    tk_test *t = stub->t;
    if (t && !method->left_out) return true;
    tk_lock_release(&stub->lock);
    if (t)
        tk_skip(t, "%s:%u: '%s' is integration-only; TESTKIT_INTEGRATION=1 runs it", origin.file, origin.line,
                method->info->name);
    else
        tk_stub_misuse(origin, "the stub of '%s' is used after its test; it was made at %s:%u",
                       method->info->name, stub->origin.file, stub->origin.line);
    return false;
}

/* One instance at a time has the shortcut of a method. */
static void publish_shortcut(tk_method_stub *method, bool wanted, const void *result) {
    tk_stub *stub = method->stub;
    const tk_shortcut **place = &stub->type->shortcuts[method - stub->methods], *old = method->shortcut;
    if (!stub->type->functions) __atomic_store_n(place, NULL, __ATOMIC_RELAXED);
    __atomic_compare_exchange_n(place, &old, NULL, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    if (!wanted) return;
    char *call = tk_arena_alloc(&stub->arena, method->info->call_size, TK_STUB_ALIGNMENT);
    if (result) memcpy(call + method->result_offset, result, method->result_size);
    method->shortcut = TK_STUB_NEW_PART(stub, tk_shortcut);
    *method->shortcut = (tk_shortcut){stub->type->functions ? stub->key : NULL, call};
    tk_seen_release(place);
    __atomic_store_n(place, method->shortcut, __ATOMIC_RELEASE);
}

static void choose_route(tk_method_stub *method) {
    tk_stub *stub = method->stub;
    const tk_stub_method *info = method->info;
    const void *fixed = NULL;
    bool fixed_only = tk_answers_are_fixed(method, &fixed);
    bool unwatched = stub->t && fixed_only && !method->faults && !method->hooks && !method->gates &&
                     !method->streams && !method->expectations && !stub->fake && !method->is_watched &&
                     !tk_stubs_watcher && (fixed || method->override || !method->strict);
    tk_function delegated = unwatched && !fixed && stub->delegate ? tk_delegate_function(stub, info) : NULL;
    bool falls_through = !fixed && (method->real || stub->delegate);
    method->fixed_result = method->override ? NULL : fixed;
    method->bench_function = method->override ? method->override : delegated;
    method->bench_delegates = !method->override && delegated;
    tk_route route = TK_ROUTE_FULL;
    if (unwatched && method->bench && (!falls_through || method->bench_function)) route = TK_ROUTE_BENCH;
    /* The quick route would have to tell ThreadSanitizer of its lock. */
    if (unwatched && !__tsan_acquire && !method->bench && !falls_through && !method->override &&
        !method->records.copies)
        route = TK_ROUTE_RECORD;
    method->route = route;
    publish_shortcut(method, route == TK_ROUTE_BENCH && !method->bench_function, fixed);
}

void tk_stub_close(tk_method_stub *method) {
    choose_route(method);
    tk_lock_release(&method->stub->lock);
}

void tk_stub_reset(tk_method_stub *method, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    tk_stub_forget(method, origin);
    if (!tk_stub_open(method, origin)) return;
    tk_gates_open(NULL, method);
    method->override = NULL;
    method->counted = method->last_counted = method->standing = NULL;
    method->streams = NULL;
    method->faults = NULL;
    method->hooks = NULL;
    method->expectations = NULL;
    method->gates = NULL;
    tk_stub_close(method);
}

static void end_stub(void *context) {
    TK_RUNTIME_SCOPE;
    tk_stub *stub = context;
    tk_lock_take(&stub->lock);
    tk_test *t = stub->t;
    for (size_t i = 0; i < stub->type->method_count; i++) {
        tk_gates_open(t, &stub->methods[i]);
        stub->methods[i].route = TK_ROUTE_FULL;
        publish_shortcut(&stub->methods[i], false, NULL);
    }
    /* A skipped test has had no chance to make its calls, but those that it did make count. */
    tk_verdict verdict = t->verdict;
    for (size_t i = 0; i < stub->type->method_count && verdict != TK_FAILED; i++)
        tk_expectations_verify(t, &stub->methods[i], verdict == TK_PASSED);
    stub->t = NULL;
    while (stub->waiting) {
        tk_lock_release(&stub->lock);
        sched_yield();
        tk_lock_take(&stub->lock);
    }
    if (!stub->running && !stub->keeps_arena) tk_arena_clear(&stub->arena);
    tk_lock_release(&stub->lock);
    if (stub->shadowed && stub->shadowed->t)
        __atomic_store_n(&stub->type->registry->slots[0], stub->shadowed, __ATOMIC_RELEASE);
}

/* False if all slots are in use. Dead stubs are replaced last, so that a late call is still recognised. */
static bool enlist(tk_stub *stub, size_t *slot) {
    const tk_stub_class *type = stub->type;
    tk_stub_registry *registry = type->registry;
    bool found = !type->has_slots;
    tk_lock_take(&registries);
    for (size_t tried = 0; tried < TK_STUB_SLOTS && !found; tried++) {
        *slot = registry->next_slot++ % TK_STUB_SLOTS;
        found = !registry->slots[*slot] || !registry->slots[*slot]->t;
    }
    if (!type->functions) stub->shadowed = registry->slots[0];
    stub->older = registry->newest;
    tk_seen_release(registry);
    __atomic_store_n(&registry->newest, stub, __ATOMIC_RELEASE);
    if (found) __atomic_store_n(&registry->slots[*slot], stub, __ATOMIC_RELEASE);
    tk_lock_release(&registries);
    return found;
}

static void fill_object(tk_stub *stub, size_t slot) {
    const tk_stub_class *type = stub->type;
    char *object = stub->held, *table = stub->held + type->table_offset;
    if (stub->delegate) {
        /* Data fields, such as a version, are the delegate's. */
        memcpy(object, stub->delegate, type->object_size);
        if (type->table_is_apart)
            memcpy(table, *(void **)(stub->delegate + type->link_offset), type->table_size);
    }
    if (type->table_is_apart) memcpy(object + type->link_offset, &table, sizeof table);
    if (type->receiver == TK_RECEIVER_CONTEXT) memcpy(object + type->context_offset, &object, sizeof object);
    for (size_t i = 0; i < type->method_count; i++)
        memcpy(table + type->methods[i].offset,
               &type->functions[type->has_slots ? i * TK_STUB_SLOTS + slot : i], sizeof(tk_function));
}

static void start_method(tk_stub *stub, size_t index, const stub_options *options) {
    const tk_stub_method *info = &stub->type->methods[index];
    tk_method_stub *method = &stub->methods[index];
    const __typeof__(*options->on) *own = &options->on[index];
    method->stub = stub;
    method->info = info;
    method->call_size = info->call_size;
    method->strict = (options->strict || own->strict) && !own->lenient;
    method->bench = options->bench || own->bench || stub->t->is_benchmark;
    method->real = options->real || own->real;
    method->override = own->override;
    method->left_out = is_left_out(method);
    method->has_real = !stub->type->functions && tk_real_function(stub->type, index);
    method->is_watched |= info->rules || (method->has_real && !stub->type->wrapped &&
                                          tk_real_is_shared_with_frameworks(stub->type, index));
    if (info->rules && info->rules->after) stub->methods[info->rules->after - 1].is_watched = true;
    method->records.copies = tk_capture_is_needed(info);
    method->records.size = (size_t)info->call_size * (method->records.copies ? 2 : 1);
    if (info->has_result) {
        method->result_offset = tk_result_of(info)->offset;
        method->result_size = tk_result_of(info)->type->size;
    }
    stub->keeps_arena |= method->bench; /* its calls take no lock, so nothing says when they are over */
    memcpy(stub->held + stub->type->handles_offset + index * sizeof method, &method, sizeof method);
}

static void apply_options(tk_method_stub *method, const stub_options *options, size_t index) {
    static const any_result zero;
    const __typeof__(*options->on) *own = &options->on[index];
    tk_usage usage = {options->tk_where, ""}, written = {options->tk_where, options->tk_text};
    bool is_scalar = method->result_size && tk_result_of(method->info)->type->kind != TK_KIND_STRUCT &&
                     method->result_size <= sizeof zero;
    const tk_type *type = is_scalar ? tk_result_of(method->info)->type : NULL;
    size_t size = type && type->kind == TK_KIND_INTEGER && type->size < sizeof(int) ? sizeof(long long)
                                                                                    : method->result_size;
    if (type && (memcmp(&own->returns, &zero, size) != 0 ||
                 tk_method_option_given(written, method->info->name, "returns")))
        tk_answers_script_given(method, &own->returns, size, &(tk_answer_options){.usage = usage});
    if (own->times || tk_method_option_given(written, method->info->name, "times"))
        tk_stub_expect(method,
                       &(tk_expect_options){.usage = {usage.origin, ".times = n"}, .times = own->times});
    tk_lock_take(&method->stub->lock);
    tk_stub_close(method);
}

static const char *conflict(const tk_stub_class *type, const stub_options *options) {
    bool any_real = options->real, any_fake = false;
    for (size_t i = 0; i < type->method_count; i++) {
        any_real |= options->on[i].real;
        any_fake |= type->methods[i].rules && type->methods[i].rules->fake;
    }
    if (any_real && type->functions)
        return "a struct of function pointers has no real functions; give it a .delegate";
    if (options->fake && (options->real || options->delegate)) return ".fake excludes .real and .delegate";
    if (options->fake && !any_fake)
        return ".fake needs an interface with model=map, set, cache, queue or stack, and its verbs";
    return NULL;
}

const void *tk_stub_default_options(tk_test *t, const tk_stub_class *type) {
    stub_options *options =
        tk_own_alloc(sizeof *options + type->method_count * sizeof *options->on, _Alignof(stub_options));
    tk_defer(t, NULL, options);
    options->tk_where = t->origin;
    return options;
}

void *tk_stub_new(tk_test *t, const tk_stub_class *type, const void *generated_options) {
    TK_RUNTIME_SCOPE;
    const stub_options *options = generated_options;
    tk_stub *stub = tk_own_alloc(sizeof *stub + type->method_count * sizeof(tk_method_stub), 0);
    stub->type = type;
    stub->origin = options->tk_where;
    stub->key = stub->held = tk_own_alloc(type->size, TK_STUB_ALIGNMENT);
    stub->delegate = options->delegate;
    if (stub->delegate) stub->delegate_receiver = tk_delegate_receiver(stub);
    stub->random = t->random;
    tk_random_next(&t->random);
    stub->fake = options->fake;
    stub->ignores_rules = tk_selftest_is_running();
    stub->t = t;
    for (size_t i = 0; i < type->method_count; i++) start_method(stub, i, options);
    size_t slot = 0;
    bool has_slot = enlist(stub, &slot);
    if (type->functions) fill_object(stub, slot);
    tk_defer(t, end_stub, stub);
    const char *problem = conflict(type, options);
    if (problem) tk_fail_at(t, stub->origin, "%s: %s", type->constructor, problem);
    if (!has_slot)
        tk_fail_at(t, stub->origin,
                   "%s: at most %d can exist at once, because some of its members have no receiver",
                   type->constructor, TK_STUB_SLOTS);
    for (size_t i = 0; i < type->method_count; i++) apply_options(&stub->methods[i], options, i);
    return stub->held;
}
