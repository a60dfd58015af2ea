/* The reference for queues and stacks of bytes, which are either a stream or separate messages. */
#include "model/amounts.h"

#include "core/own.h"
#include "engine/values.h"

#include <string.h>

enum { SAFE_BYTES = 8, MOST_AUDITS = 64, SPENT = 4096 };

/* What no directive says, and a few calls on a fresh subject show. */
typedef struct {
    bool is_stream;
    bool push_counts, skip_counts, skip_answers;
    bool zero_refuses; /* push returns another number, such as the new length */
    bool first_on_top; /* a stack puts the bytes of one push before those that it holds */
} habits;

typedef enum { ORDER_UNKNOWN, ORDER_KEPT, ORDER_TOP_FIRST } order;

typedef struct {
    tk_reference reference;
    const tk_method *pusher, *popper, *peeker, *skipper, *counter, *spacer;
    habits habits;
    bool is_stack, is_audited;
    bool is_used;    /* since it was made or cleared */
    order orders[2]; /* in which a stack's peek and pop give several bytes */
    tk_flow flow;
    tk_lengths lengths;
    tk_text bytes, sizes;      /* oldest first; `sizes` has a size_t for each message */
    size_t gone, sizes_gone;   /* from their starts */
    size_t room, largest_room; /* what `space` has said since the last change, and ever */
} store;

static size_t held(const store *all) { return all->bytes.length - all->gone; }
static size_t messages(const store *all) { return (all->sizes.length - all->sizes_gone) / sizeof(size_t); }

static size_t next_size(const store *all) {
    size_t size = 0;
    if (messages(all))
        memcpy(&size, all->sizes.data + (all->is_stack ? all->sizes.length - sizeof size : all->sizes_gone),
               sizeof size);
    return size;
}

static void reverse(char *bytes, size_t length) {
    for (size_t i = 0; i < length / 2; i++) {
        char first = bytes[i];
        bytes[i] = bytes[length - 1 - i];
        bytes[length - 1 - i] = first;
    }
}

static void append(store *all, size_t length) {
    if (!length) return;
    tk_text_add_span(&all->bytes, all->flow.data.ptr, length);
    if (all->habits.first_on_top) reverse(all->bytes.data + all->bytes.length - length, length);
    if (!all->habits.is_stream) tk_text_add_span(&all->sizes, (const char *)&length, sizeof length);
    all->room = 0;
}

static void cut(tk_text *text, size_t *gone, size_t length, bool from_end) {
    if (from_end) tk_text_truncate(text, text->length - length);
    if (from_end || (*gone += length) < SPENT || *gone < text->length / 2) return;
    memmove(text->data, text->data + *gone, text->length - *gone);
    tk_text_truncate(text, text->length - *gone);
    *gone = 0;
}

static void drop(store *all, size_t length) {
    if (!length) return;
    cut(&all->bytes, &all->gone, length, all->is_stack);
    if (!all->habits.is_stream) cut(&all->sizes, &all->sizes_gone, sizeof(size_t), all->is_stack);
    all->room = 0;
}

/* The `length` bytes that come after the first `offset`, oldest first. */
static tk_span next_bytes(const store *all, size_t offset, size_t length) {
    return (tk_span){tk_text_string(&all->bytes) +
                         (all->is_stack ? all->bytes.length - offset - length : all->gone + offset),
                     length};
}

static void ask_space(store *all) {
    all->room = tk_amount_ask(all->reference.machine, all->spacer);
    if (all->room > all->largest_room) all->largest_room = all->room;
}

/* How much a push may be given. */
static size_t limit(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    size_t capacity = machine->trial->suite->capacity,
           used = all->habits.is_stream ? held(all) : messages(all),
           safe = all->habits.is_stream ? tk_lengths_fit(all->lengths, SAFE_BYTES) : 2, most = SIZE_MAX;
    bool can_refuse = tk_method_can_fail(method) || all->habits.push_counts;
    if (!can_refuse && all->spacer) {
        ask_space(all);
        most = all->room;
    } else if (!can_refuse && !capacity && !tk_machine_has_room(machine, method, safe, safe)) {
        if (!all->habits.is_stream) return used < safe ? tk_lengths_fit(all->lengths, SAFE_BYTES) : 0;
        capacity = safe;
    }
    if (!capacity) return most;
    return used >= capacity ? 0 : all->habits.is_stream ? tk_least(most, capacity - used) : most;
}

/* A buffer that does not wrap round may be empty and yet full, until it is cleared. */
static void judge_refusal(store *all, const tk_method *method, tk_outcome outcome, size_t length) {
    tk_machine *machine = all->reference.machine;
    if (tk_status_excuses(outcome.status)) {
        machine->is_over |= !tk_machine_law(machine, method, "atomic");
        return;
    }
    if (!all->is_used && length == tk_lengths_fit(all->lengths, 1))
        tk_machine_diverge(machine, method, outcome, "it to take the bytes, since it has had none yet");
    if (all->habits.is_stream && length <= all->room)
        tk_machine_diverge(machine, method, outcome, "it to take the bytes, since '%s' gave %zu",
                           all->spacer->name, all->room);
}

static void push(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    tk_lengths lengths = tk_flow_lengths(method);
    /* An empty message may be kept or not. */
    if (!all->habits.is_stream) lengths.min = tk_lengths_fit(lengths, 1);
    size_t most = limit(all, method), taken = 0,
           likely_room = all->largest_room > held(all) ? all->largest_room - held(all) : 0;
    tk_inputs inputs = {0};
    if (!tk_flow_draw(&all->flow, method, lengths, (tk_wish){most, .marks = {likely_room}}, &inputs)) return;
    size_t length = all->flow.data.len;
    if (!length && (!most || !all->habits.is_stream)) return;
    tk_outcome outcome = tk_machine_call(machine, method, inputs);
    if (!tk_flow_taken(&all->flow, method, outcome, all->habits.push_counts, length, &taken)) {
        /* It may have taken some before it refused. */
        bool can_ask = all->counter && all->habits.is_stream;
        taken = can_ask ? tk_amount_ask(machine, all->counter) - held(all) : 0;
        machine->is_over |= !can_ask && all->habits.is_stream;
        if (taken > length)
            tk_machine_diverge(machine, method, outcome, "it to add at most %zu bytes", length);
    }
    if (all->habits.zero_refuses && !outcome.result) taken = 0;
    if (length && !taken && !machine->is_over) judge_refusal(all, method, outcome, length);
    append(all, taken);
    all->is_used |= taken > 0;
}

static bool is_reversed(tk_span got, tk_span wanted) {
    for (size_t i = 0; i < got.length; i++)
        if (got.start[i] != wanted.start[got.length - 1 - i]) return false;
    return true;
}

/* A stack may give its top bytes in either order, but always in the same. */
static void compare(store *all, const tk_method *method, tk_outcome outcome, tk_span got, tk_span wanted) {
    order *known = &all->orders[method->verb == TK_VERB_POP];
    bool may_turn = all->is_stack && all->habits.is_stream, fits = got.length == wanted.length;
    bool is_kept = fits && memcmp(got.start, wanted.start, got.length) == 0,
         is_turned = fits && may_turn && is_reversed(got, wanted);
    if (may_turn && !*known && is_kept != is_turned) *known = is_kept ? ORDER_KEPT : ORDER_TOP_FIRST;
    if (*known == ORDER_TOP_FIRST ? is_turned : is_kept) return;
    if (*known == ORDER_TOP_FIRST || (!*known && all->habits.first_on_top)) {
        char *turned = tk_arena_alloc(&all->reference.machine->stream->arena, wanted.length, 0);
        reverse(memcpy(turned, wanted.start, wanted.length), wanted.length);
        wanted.start = turned;
    }
    const char *const names[2][2] = {{"the oldest message", "the newest message"},
                                     {"the oldest bytes", "the newest bytes"}};
    tk_flow_diverge(&all->flow, method, outcome, got, wanted,
                    wanted.length ? names[all->habits.is_stream][all->is_stack] : "no bytes");
}

static const tk_role *role_of(const tk_method *method, const char *name) {
    return method ? tk_callable_role(&method->call, name) : NULL;
}

/* Whether the caller says how much a reader is to give. */
static bool is_asked_amount(const tk_method *method) {
    return role_of(method, "out") &&
           (role_of(method, "out")->passing == TK_PASS_BUFFER || role_of(method, "n"));
}

static tk_outcome ask_for(store *all, const tk_method *method, size_t offset, size_t amount, tk_span *got) {
    tk_inputs inputs = {0};
    tk_amount_give(all->reference.machine, method, role_of(method, "off"), offset, &inputs);
    tk_amount_give(all->reference.machine, method, role_of(method, "n"), amount, &inputs);
    return tk_flow_read(&all->flow, method, all->pusher, amount, inputs, got);
}

static void take_message(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    size_t size = next_size(all);
    bool has_output = role_of(method, "out"), is_fixed = all->lengths.min == all->lengths.max;
    if (!size && !tk_method_can_fail(method)) return;
    tk_span got = {"", 0};
    /* There is room for a terminator, also where the capacity is passed as one byte. */
    tk_outcome outcome =
        has_output ? ask_for(all, method, 0, is_fixed ? all->lengths.min : (size + 1) | UCHAR_MAX, &got)
                   : tk_machine_call(machine, method, (tk_inputs){0});
    if (tk_status_excuses(outcome.status)) return;
    if (size && !tk_flow_tells_length(method)) got.length = tk_least(got.length, size);
    if (has_output)
        compare(all, method, outcome, got, next_bytes(all, 0, size));
    else if (size && outcome.status != TK_STATUS_OK)
        tk_machine_diverge(machine, method, outcome, "ok, since it holds a message");
    if (method->verb == TK_VERB_POP) drop(all, size);
}

static bool draw_amount(store *all, const tk_method *method, size_t there, bool may_exceed, size_t *amount) {
    const tk_role *role = role_of(method, "n");
    tk_wish wish = {may_exceed ? SIZE_MAX : there, {there}, .insists = all->is_audited};
    if (!role || !role->domain) {
        tk_lengths lengths = all->lengths;
        if (role) lengths.max = tk_least(lengths.max, tk_amounts_of(role, lengths.max).max);
        return tk_flow_draw_length(&all->flow, lengths, wish, amount);
    }
    tk_lengths allowed = tk_amounts_of(role, all->lengths.max);
    allowed.max = tk_lengths_fit(allowed, TK_LONGEST_DRAWN);
    return tk_amount_draw_for(all->reference.machine, method, role, allowed, wish, amount);
}

static void take_bytes(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    const tk_role *start = role_of(method, "off");
    size_t offset = 0, amount = held(all);
    bool is_asked = is_asked_amount(method),
         may_exceed = tk_method_can_fail(method) || (is_asked && tk_flow_tells_length(method));
    if (start &&
        (!held(all) || !tk_amount_draw_for(machine, method, start, tk_amounts_of(start, TK_LONGEST_DRAWN),
                                           (tk_wish){held(all) - 1, .is_offset = true}, &offset)))
        return;
    size_t there = held(all) - offset;
    if (is_asked ? !draw_amount(all, method, there, may_exceed, &amount) : !there && !may_exceed) return;
    if (!is_asked) amount = there;
    tk_span got;
    tk_outcome outcome = ask_for(all, method, offset, amount, &got);
    if (tk_status_excuses(outcome.status) && !got.length && outcome.length >= amount) return;
    /* It may give less than it could. It may also give all that is asked for or nothing. */
    size_t most = method->verb == TK_VERB_PEEK ? there : tk_least(amount, there);
    bool is_owed = amount && amount <= there && !tk_status_excuses(outcome.status);
    bool is_plausible = got.length <= most && (got.length || !is_owed);
    compare(all, method, outcome, got,
            next_bytes(all, offset, is_plausible ? got.length : tk_least(amount, there)));
    if (method->verb != TK_VERB_POP) return;
    drop(all, got.length);
    /* A short read that counts as a failure: its bytes were not kept. */
    machine->is_over |= outcome.status != TK_STATUS_OK && there && outcome.length && outcome.length < amount;
}

static void skip(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    bool is_tried = method == all->skipper, counts = is_tried && all->habits.skip_counts;
    size_t amount = 0, taken = 0;
    tk_inputs inputs = {0};
    if (!draw_amount(all, method, held(all), counts || (is_tried && all->habits.skip_answers), &amount))
        return;
    tk_amount_give(machine, method, role_of(method, "n"), amount, &inputs);
    tk_outcome outcome = tk_machine_call(machine, method, inputs);
    if (!tk_flow_taken(&all->flow, method, outcome, counts, amount, &taken) && amount > held(all) &&
        held(all))
        machine->is_over = true;
    if (!counts && tk_flow_echoes(method, outcome, amount)) taken = amount;
    if (counts && taken > held(all))
        tk_machine_diverge(machine, method, outcome, "at most %zu, which is all it holds", held(all));
    if (!taken && amount && amount <= held(all) && !tk_status_excuses(outcome.status))
        tk_machine_diverge(machine, method, outcome, "it to skip, since it holds %zu bytes", held(all));
    drop(all, tk_least(taken, held(all)));
}

static void count(store *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){0});
    size_t number = 0;
    bool is_number = outcome.value && tk_value_to_size(outcome.type, outcome.value, &number);
    if (is_number && (number == held(all) || (!all->habits.is_stream && number == messages(all)))) return;
    if (all->habits.is_stream) tk_machine_diverge(machine, method, outcome, "%zu", held(all));
    tk_machine_diverge(machine, method, outcome, "%zu for the messages, or %zu for their bytes",
                       messages(all), held(all));
}

static bool is_skip(const tk_method *method) {
    return method->verb == TK_VERB_SKIP ||
           (method->verb == TK_VERB_POP && role_of(method, "n") && !role_of(method, "out"));
}

static void step(tk_reference *reference, const tk_method *method) {
    store *all = (store *)reference;
    if (is_skip(method)) {
        skip(all, method);
    } else if (method->verb == TK_VERB_POP || method->verb == TK_VERB_PEEK) {
        (all->habits.is_stream ? take_bytes : take_message)(all, method);
    } else if (method->verb == TK_VERB_CLEAR) {
        reference->machine->is_over |=
            tk_machine_call(reference->machine, method, (tk_inputs){0}).status != TK_STATUS_OK;
        while (held(all)) drop(all, all->habits.is_stream ? held(all) : next_size(all));
        all->is_used = false;
    } else if (method->verb == TK_VERB_SPACE) {
        method == all->spacer ? ask_space(all) : (void)tk_amount_ask(reference->machine, method);
    } else {
        (method->verb == TK_VERB_PUSH ? push : count)(all, method);
    }
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    const store *all = (const store *)reference;
    if (method->group != all->pusher->group) return -1;
    if (is_skip(method)) return !all->habits.is_stream ? 0 : all->popper ? 10 : 30;
    switch (method->verb) {
    case TK_VERB_PUSH: return 40;
    case TK_VERB_POP: return all->habits.is_stream && !role_of(method, "out") ? 0 : 30;
    case TK_VERB_PEEK: return all->popper ? 10 : 30;
    case TK_VERB_COUNT:
    case TK_VERB_SPACE: return 6;
    case TK_VERB_CLEAR: return 1;
    default: return -1;
    }
}

static const tk_method *audit(tk_reference *reference, size_t index) {
    store *all = (store *)reference;
    all->is_audited = true;
    if (!index && all->counter) return all->counter;
    if (!held(all) || index > MOST_AUDITS) return NULL;
    if (all->popper) return all->popper;
    return index % 2 || !all->habits.is_stream ? all->peeker : all->skipper;
}

/* Trying the subject out. Its answers are not judged here, since the search goes on to do that. */

static tk_outcome try_push(store *all, size_t length) {
    tk_inputs inputs = {0};
    tk_flow_spell(&all->flow, all->pusher, length, &inputs);
    if (all->flow.data.len > limit(all, all->pusher)) return (tk_outcome){.status = TK_STATUS_FULL};
    append(all, all->flow.data.len);
    return tk_machine_call(all->reference.machine, all->pusher, inputs);
}

static void start_again(store *all) {
    tk_machine_renew(all->reference.machine);
    tk_text_truncate(&all->bytes, 0);
    tk_text_truncate(&all->sizes, 0);
    all->flow.made = all->room = all->largest_room = 0;
}

/* A stream gives the bytes of two pushes at once. */
static void try_joining(store *all, size_t piece, habits *found) {
    const tk_method *reader = role_of(all->popper, "out") ? all->popper : all->peeker;
    tk_outcome first = try_push(all, piece);
    size_t length = all->flow.data.len, again = 0;
    bool echoes = tk_flow_echoes(all->pusher, first, length);
    tk_flow_number(all->pusher, try_push(all, piece), &again);
    found->push_counts = echoes && again <= all->flow.data.len;
    found->zero_refuses = !found->push_counts && all->pusher->call.status_assumed &&
                          first.status == TK_STATUS_OK && first.result > 0;
    if (!reader || held(all) <= length) return;
    tk_span got;
    ask_for(all, reader, 0, held(all), &got);
    if (got.length <= length ||
        (!tk_flow_tells_length(reader) && !memchr(all->bytes.data, got.start[got.length - 1], held(all))))
        return;
    found->is_stream = true;
    found->first_on_top = all->is_stack && got.length == held(all) && piece > 1 &&
                          memcmp(got.start, all->flow.data.ptr, all->flow.data.len) == 0;
}

/* It also gives the bytes of one push in two parts. */
static void try_splitting(store *all, size_t piece, habits *found) {
    tk_span halves[2];
    try_push(all, piece);
    size_t length = held(all);
    if (length < 2 * tk_lengths_fit(all->lengths, 1)) return;
    ask_for(all, all->popper, 0, length / 2, &halves[0]);
    if (halves[0].length != length / 2 ||
        (!found->is_stream && !tk_method_can_fail(all->popper) && !tk_flow_tells_length(all->popper)))
        return;
    ask_for(all, all->popper, 0, length / 2, &halves[1]);
    if (halves[1].length != length / 2 || *halves[0].start == *halves[1].start) return;
    found->is_stream = true;
    found->first_on_top |= all->is_stack && memcmp(halves[0].start, all->bytes.data, length / 2) == 0;
}

static void try_skipping(store *all, size_t piece, habits *found) {
    const tk_role *role = role_of(all->skipper, "n");
    tk_inputs inputs = {0};
    try_push(all, piece);
    tk_lengths allowed = tk_amounts_of(role, piece);
    if (!held(all) || tk_lengths_fit(allowed, held(all)) != held(all)) return;
    tk_amount_give(all->reference.machine, all->skipper, role, held(all), &inputs);
    tk_outcome outcome = tk_machine_call(all->reference.machine, all->skipper, inputs);
    found->skip_counts = tk_flow_echoes(all->skipper, outcome, held(all));
    found->skip_answers = outcome.has_result && tk_method_can_fail(all->skipper) &&
                          (!all->skipper->call.status_assumed || outcome.result);
}

static habits try_out(store *all) {
    TK_UNWITNESSED;
    size_t piece = tk_lengths_fit(all->lengths, 2 * tk_lengths_fit(all->lengths, 1));
    habits found = {.is_stream = all->skipper && !is_asked_amount(all->popper)};
    try_joining(all, piece, &found);
    start_again(all);
    if (is_asked_amount(all->popper)) try_splitting(all, piece, &found);
    start_again(all);
    if (all->skipper && found.is_stream) try_skipping(all, piece, &found);
    start_again(all);
    return found;
}

/* The trying out does not count what it reads, and a reader may give all that is asked for or nothing. */
static void let_go(tk_reference *reference) {
    store *all = (store *)reference;
    if (!reference->machine->keeps_leftovers) return;
    const tk_role *role = role_of(all->popper, "n");
    tk_lengths allowed = role && role->domain ? tk_amounts_of(role, all->lengths.max) : all->lengths;
    size_t amount = tk_lengths_fit(allowed, held(all) + 1);
    for (size_t left = held(all); left;) {
        tk_span got;
        ask_for(all, all->popper, 0, amount, &got);
        left -= tk_least(left, got.length);
        if (got.length) continue;
        if (amount <= tk_lengths_fit(allowed, 1)) return;
        amount = tk_lengths_fit(allowed, amount / 2);
    }
}

static void release(void *context) {
    store *all = context;
    tk_text_free(&all->bytes);
    tk_text_free(&all->sizes);
}

void tk_add_bytes_reference(tk_machine *machine) {
    static tk_source tried;
    static habits known;
    const tk_method *pusher = tk_machine_find(machine, TK_VERB_PUSH, 0);
    const tk_role *data = role_of(pusher, "val");
    if (!data || data->type->kind != TK_KIND_BYTES) return;
    store *all = (store *)tk_machine_add(
        machine, sizeof *all, (tk_reference){NULL, weigh, step, audit, let_go, .survives_reopening = true});
    tk_arena_defer(&machine->stream->arena, release, all);
    all->pusher = pusher;
    all->popper = tk_machine_find(machine, TK_VERB_POP, 0);
    all->peeker = tk_machine_find(machine, TK_VERB_PEEK, 0);
    all->skipper = tk_machine_find(machine, TK_VERB_SKIP, 0);
    all->counter = tk_machine_find(machine, TK_VERB_COUNT, 0);
    all->spacer = tk_machine_find(machine, TK_VERB_SPACE, 0);
    if (all->popper && is_skip(all->popper)) all->skipper = all->popper, all->popper = NULL;
    tk_machine_require_remover(
        machine, role_of(all->popper, "out") && tk_flow_tells_length(all->popper) ? all->popper : NULL);
    all->is_stack = machine->interface->is_stack;
    all->flow.machine = machine;
    all->lengths = tk_flow_lengths(pusher);
    if (!tk_source_is_known(tried, machine)) known = try_out(all);
    tried = machine->trial->source;
    all->habits = known;
    if (machine->stream->narrates)
        tk_test_hint(machine->t, known.is_stream
                                     ? "the subject was taken for a stream of bytes"
                                     : "the subject was taken to keep each push as a message of its own");
}
