/* The recorded calls of a method: keeping them, finding them, and waiting for them. */
#include "stub/parts.h"

#include <testkit/poll.h>

typedef struct tk_hook {
    const struct tk_hook *older;
    void (*function)(const void *call, void *context);
    void *context;
} tk_hook;

void tk_records_grow(tk_method_stub *method) {
    tk_records *records = &method->records;
    tk_arena *arena = &method->stub->arena;
    if (!records->chunks) records->chunks = tk_arena_alloc(arena, TK_MOST_CHUNKS * sizeof(char *), 0);
    size_t bytes = ((size_t)TK_FIRST_CHUNK << records->chunk_count) * records->size;
    /* Aligned by hand, so that calloc can leave the pages that are never reached untouched. */
    char *block = tk_arena_alloc(arena, bytes + TK_STUB_ALIGNMENT, 0);
    records->next = records->chunks[records->chunk_count++] = block + -(uintptr_t)block % TK_STUB_ALIGNMENT;
    records->end = records->next + bytes;
}

tk_call_view tk_records_at(const tk_method_stub *method, size_t index) {
    const tk_records *records = &method->records;
    unsigned chunk = 63 - (unsigned)__builtin_clzll(index / TK_FIRST_CHUNK + 1);
    size_t before = TK_FIRST_CHUNK * (((size_t)1 << chunk) - 1);
    const char *record = records->chunks[chunk] + (index - before) * records->size;
    return (tk_call_view){record, records->copies ? record + method->info->call_size : record, TK_CALL_OVER};
}

void tk_stub_forget(tk_method_stub *method, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    if (!tk_stub_open(method, origin)) return;
    method->records = (tk_records){.size = method->records.size, .copies = method->records.copies};
    tk_stub_close(method);
}

void tk_stub_hook(tk_method_stub *method, tk_origin origin, void (*function)(void), void *context) {
    TK_RUNTIME_SCOPE;
    if (!tk_stub_open(method, origin)) return;
    if (!function) {
        tk_stub_refuse(method->stub, origin, "the hook is NULL");
        return;
    }
    tk_hook *hook = TK_STUB_NEW_PART(method->stub, tk_hook);
    *hook = (tk_hook){method->hooks, (void (*)(const void *, void *))function, context};
    method->hooks = hook;
    tk_stub_close(method);
}

/* The hook takes its own method's struct of calls. */
__attribute__((no_sanitize("undefined"))) void tk_records_run_hooks(const tk_hook *hooks,
                                                                    const void *record) {
    if (hooks->older) tk_records_run_hooks(hooks->older, record);
    TK_USER_SCOPE;
    hooks->function(record, hooks->context);
}

/* A walk over the calls that a filter lets through. */
typedef struct {
    tk_method_stub *method;
    tk_clauses where;
    tk_arena arena;
    char **chunks;        /* which tells when the calls have been forgotten meanwhile */
    size_t next, matches; /* how many calls were looked at, and how many of them matched */
    size_t wanted;
    tk_call_view last;
} search;

static bool open_search(search *found, tk_method_stub *method, const tk_filter *filter, size_t wanted) {
    tk_origin origin = filter->usage.origin;
    *found = (search){.method = method, .wanted = wanted};
    if (!tk_stub_open(method, origin)) return false;
    if (!method->bench)
        return tk_clauses_bind(method, origin, filter->where, TK_ON_RECORDS, &found->arena, &found->where);
    tk_stub_refuse(method->stub, origin, "'%s' is in bench mode, which records nothing", method->info->name);
    return false;
}

static void advance(search *found) {
    const tk_records *records = &found->method->records;
    if (found->chunks != records->chunks) found->next = found->matches = 0;
    found->chunks = records->chunks;
    if (!found->where.count) {
        found->matches = records->count < found->wanted ? records->count : found->wanted;
        if (found->matches) found->last = tk_records_at(found->method, found->matches - 1);
        return;
    }
    while (found->next < records->count && found->matches < found->wanted) {
        tk_call_view view = tk_records_at(found->method, found->next++);
        if (!tk_clauses_match(found->method, found->where, view)) continue;
        found->last = view;
        found->matches++;
    }
}

static void close_search(search *found) {
    tk_arena_clear(&found->arena);
    tk_lock_release(&found->method->stub->lock);
}

static void refuse_search(search *found, tk_origin origin, const char *wish, size_t number) {
    tk_stub *stub = found->method->stub;
    tk_text text = {0};
    tk_text_format(&text, "%s %td of '%s'", wish, (ptrdiff_t)number, found->method->info->name);
    tk_clauses_show(&text, found->where);
    tk_text_format(&text, ", but there %s %zu", found->matches == 1 ? "is" : "are", found->matches);
    tk_show_calls(&text, found->method);
    tk_arena_defer(&stub->arena, NULL, text.data);
    tk_arena_clear(&found->arena);
    tk_stub_refuse(stub, origin, "%s", text.data);
}

size_t tk_stub_count(tk_method_stub *method, size_t unused, const tk_filter *filter) {
    TK_RUNTIME_SCOPE;
    (void)unused;
    search found;
    if (!open_search(&found, method, filter, SIZE_MAX)) return 0;
    advance(&found);
    close_search(&found);
    return found.matches;
}

/* A failure does not stop another thread than the test's, so that one gets a call of zeros. */
static tk_call_view find_call(tk_method_stub *method, size_t index, bool last, const tk_filter *filter) {
    TK_RUNTIME_SCOPE;
    search found;
    if (open_search(&found, method, filter, last || index == SIZE_MAX ? SIZE_MAX : index + 1)) {
        advance(&found);
        if (found.matches > index) {
            close_search(&found);
            return found.last;
        }
        refuse_search(&found, filter->usage.origin, "asked for call", index);
    }
    char *zeros = tk_own_alloc(method->info->call_size, TK_STUB_ALIGNMENT);
    tk_own_keep_reachable(zeros);
    return (tk_call_view){zeros, zeros, TK_CALL_OVER};
}

const void *tk_stub_call(tk_method_stub *method, size_t index, const tk_filter *filter) {
    return find_call(method, index, false, filter).copied;
}

const void *tk_stub_call_as_passed(tk_method_stub *method, size_t index, const tk_filter *filter) {
    return find_call(method, index, false, filter).passed;
}

const void *tk_stub_last_call(tk_method_stub *method, size_t unused, const tk_filter *filter) {
    return find_call(method, unused, true, filter).copied;
}

static bool has_enough(void *context) {
    TK_RUNTIME_SCOPE;
    search *found = context;
    tk_stub *stub = found->method->stub;
    tk_lock_take(&stub->lock);
    if (stub->t) advance(found);
    bool over = !stub->t || found->matches >= found->wanted;
    tk_lock_release(&stub->lock);
    return over;
}

void tk_stub_wait(tk_method_stub *method, size_t count, const tk_filter *filter) {
    TK_RUNTIME_SCOPE;
    search found;
    if (!open_search(&found, method, filter, count)) return;
    tk_test *t = tk_stub_pause(method->stub);
    bool enough = tk_poll(t, tk_timeout_of(filter), has_enough, &found);
    tk_stub_resume(method->stub, t);
    if (enough)
        close_search(&found);
    else
        refuse_search(&found, filter->usage.origin, "waited in vain for call", count);
}
