/* Drawing sizes, offsets and data, and reading how much of them a call moved. */
#include "model/amounts.h"

#include "engine/values.h"
#include "subject/sample.h"

#include <stdio.h>
#include <string.h>

/* Every input and output is kept as long as the subject, so a case that has moved much goes on in small
 * pieces. */
enum { LONGEST_DECLARED = 1 << 17, MOST_MOVED = 1 << 23, SMALL_PIECE = 64, LETTERS = 26 };

typedef enum { ALPHABET_LETTERS, ALPHABET_NOISE, ALPHABET_ZEROS, ALPHABET_ONES } alphabet;

/* In steps above the least. */
static uint64_t propose(tk_drawing *drawing, tk_lengths allowed, tk_wish wish) {
    tk_stream *stream = drawing->stream;
    uint64_t most = (allowed.max - allowed.min) / allowed.step;
    size_t mark = wish.marks[wish.insists ? 0 : tk_roll(stream, TK_COUNT(wish.marks))];
    if (wish.insists || (mark && mark <= allowed.max && tk_roll(stream, 4) == 1)) {
        uint64_t steps = mark > allowed.min ? (mark - allowed.min) / allowed.step : 0,
                 way = wish.insists ? 0 : tk_roll(stream, 4);
        return tk_least(steps + (way == 1) - (way == 2 && steps), most);
    }
    if (stream->odometer)
        return tk_least(wish.is_offset ? drawing->letter : !allowed.min + 2 * drawing->letter, most);
    if (wish.is_offset || drawing->model) return tk_propose_magnitude(drawing, most);
    size_t steps = tk_propose_length(drawing, 0, most);
    return allowed.step > 1 && tk_roll(stream, 2) ? steps % 4 : steps;
}

bool tk_amount_draw(tk_machine *machine, tk_lengths allowed, tk_wish wish, size_t *amount) {
    tk_stream *stream = machine->stream;
    if (allowed.min > allowed.max) return false;
    /* An exhaustive search would try each letter, for a number that does not depend on it. */
    tk_odometer *odometer = stream->odometer;
    if (wish.insists || allowed.min == allowed.max) stream->odometer = NULL;
    tk_drawing drawing = tk_drawing_begin(stream, wish.is_offset ? TK_POOL_KEYS : TK_POOL_INPUTS);
    stream->odometer = odometer;
    uint64_t steps =
        tk_choose(stream, (allowed.max - allowed.min) / allowed.step,
                  tk_stream_invents(stream) ? propose(&drawing, allowed, wish) : 0, TK_MARK_NONE);
    tk_drawing_end(&drawing);
    if (wish.most < allowed.min) return false;
    *amount = allowed.min + tk_least(steps, (wish.most - allowed.min) / allowed.step) * allowed.step;
    return true;
}

tk_lengths tk_amounts_of(const tk_role *role, size_t usual) {
    tk_space space = tk_space_of(&(tk_generator){role->type, role->domain, .arena = NULL});
    tk_integers range = tk_space_integers(&space);
    if (tk_wide_is_negative(role->type, range.high)) return (tk_lengths){1, 0, 1};
    tk_lengths amounts = {tk_wide_is_negative(role->type, range.low) ? 0 : (size_t)range.low,
                          range.high > SIZE_MAX ? SIZE_MAX : (size_t)range.high, (size_t)range.step};
    if (!space.domain.max && !space.domain.oneof_count)
        amounts.max =
            tk_least(amounts.max, usual > amounts.step ? usual - usual % amounts.step : amounts.step);
    return amounts;
}

static bool is_chosen_by_user(const tk_machine *machine, const tk_method *method, const tk_role *role) {
    return (role->domain && role->domain->oneof_count) || tk_is_sampled(machine->instance, method, role);
}

bool tk_amount_draw_for(tk_machine *machine, const tk_method *method, const tk_role *role, tk_lengths allowed,
                        tk_wish wish, size_t *amount) {
    if (!is_chosen_by_user(machine, method, role)) return tk_amount_draw(machine, allowed, wish, amount);
    const void *value =
        tk_machine_draw(machine, method, role, wish.is_offset ? TK_POOL_KEYS : TK_POOL_INPUTS);
    return tk_value_to_size(role->type, value, amount) && *amount <= wish.most;
}

void tk_amount_give(tk_machine *machine, const tk_method *method, const tk_role *role, size_t amount,
                    tk_inputs *inputs) {
    if (!role) return;
    tk_arena *arena = &machine->stream->arena;
    const void **all = tk_arena_alloc(arena, method->call.role_count * sizeof(void *), 0);
    if (inputs->all) memcpy(all, inputs->all, method->call.role_count * sizeof(void *));
    void *value = tk_value_new(role->type, arena);
    tk_integer_store(role->type, amount, value);
    all[role - method->call.roles] = value;
    inputs->all = all;
}

size_t tk_amount_ask(tk_machine *machine, const tk_method *method) {
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){0});
    size_t number = 0;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &number))
        tk_machine_diverge(machine, method, outcome, "a number");
    return number;
}

void tk_show_as(tk_machine *machine, const tk_method *method, const char *role, const char *with,
                tk_inputs *inputs) {
    if (!machine->stream->narrates) return;
    tk_text text = {0};
    const char *rest = inputs->shown ? inputs->shown : method->call.text;
    for (const char *found; (found = strstr(rest, role)); rest = found + strlen(role))
        tk_text_format(&text, "%.*s%s", (int)(found - rest), rest, with);
    tk_text_add(&text, rest);
    tk_arena_defer(&machine->stream->arena, NULL, text.data);
    inputs->shown = text.data;
}

bool tk_status_excuses(tk_status status) { return status >= TK_STATUS_NOMEM && status != TK_STATUS_INVALID; }

static const tk_role *value_role(const tk_method *writer) { return tk_callable_role(&writer->call, "val"); }

tk_lengths tk_flow_lengths(const tk_method *writer) {
    const tk_role *role = value_role(writer);
    if (role->type->kind != TK_KIND_BYTES) return (tk_lengths){role->type->size, role->type->size, 1};
    tk_space space = tk_space_of(&(tk_generator){role->type, role->domain, .arena = NULL});
    tk_lengths lengths = tk_space_lengths(&space);
    size_t longest = space.domain.has_length ? LONGEST_DECLARED : TK_LONGEST_DRAWN + 2 * lengths.step;
    lengths.max = tk_lengths_fit(lengths, longest);
    return lengths;
}

bool tk_flow_draw_length(tk_flow *flow, tk_lengths allowed, tk_wish wish, size_t *length) {
    if (flow->moved > MOST_MOVED && !wish.insists)
        wish.most = tk_least(wish.most, tk_lengths_fit(allowed, SMALL_PIECE));
    if (!tk_amount_draw(flow->machine, allowed, wish, length)) return false;
    flow->moved += *length;
    return true;
}

/* One byte in four is of those that code treats specially. */
static unsigned char noise(size_t at) {
    static const unsigned char special[] = {0, UCHAR_MAX, '\n', 0x80};
    uint64_t bits = (at + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return bits >> 40 & 3 ? (unsigned char)(bits >> 56) : special[bits >> 62];
}

static void make(tk_flow *flow, const tk_method *writer, size_t length, alphabet kind, tk_inputs *inputs) {
    if (length >= flow->data.cap) {
        flow->data.cap = 2 * length + SMALL_PIECE;
        flow->data.ptr = tk_arena_alloc(&flow->machine->stream->arena, flow->data.cap, 0);
    }
    unsigned char *bytes = flow->data.ptr;
    for (size_t i = 0, at = flow->made; i < length; i++, at++)
        bytes[i] = (unsigned char)(kind == ALPHABET_LETTERS ? 'a' + (at + at / LETTERS) % LETTERS
                                   : kind == ALPHABET_NOISE ? noise(at)
                                   : kind == ALPHABET_ZEROS ? 0
                                                            : UCHAR_MAX);
    flow->made += length;
    flow->data.len = length;
    inputs->value = value_role(writer)->type->kind == TK_KIND_BYTES ? &flow->data : flow->data.ptr;
}

static void adopt(tk_flow *flow, const tk_role *role, void *value, tk_inputs *inputs) {
    flow->data =
        role->type->kind == TK_KIND_BYTES ? *(const tk_bytes *)value : (tk_bytes){value, role->type->size, 0};
    flow->data.cap = 0; /* it is not ours to write over */
    inputs->value = value;
}

static bool takes_any_data(const tk_machine *machine, const tk_method *writer) {
    const tk_role *role = value_role(writer);
    return !is_chosen_by_user(machine, writer, role) && (role->type->kind == TK_KIND_BYTES || !role->domain);
}

void tk_flow_spell(tk_flow *flow, const tk_method *writer, size_t length, tk_inputs *inputs) {
    const tk_role *role = value_role(writer);
    if (takes_any_data(flow->machine, writer))
        make(flow, writer, length, ALPHABET_LETTERS, inputs);
    else
        adopt(flow, role, tk_sample_plain(flow->machine->instance, writer, role), inputs);
}

bool tk_flow_draw(tk_flow *flow, const tk_method *writer, tk_lengths allowed, tk_wish wish,
                  tk_inputs *inputs) {
    tk_machine *machine = flow->machine;
    const tk_role *role = value_role(writer);
    if (!takes_any_data(machine, writer)) {
        adopt(flow, role, tk_machine_draw(machine, writer, role, TK_POOL_VALUES), inputs);
        return flow->data.len <= wish.most;
    }
    static const alphabet likely[] = {ALPHABET_LETTERS, ALPHABET_LETTERS, ALPHABET_LETTERS, ALPHABET_NOISE,
                                      ALPHABET_NOISE,   ALPHABET_NOISE,   ALPHABET_ZEROS,   ALPHABET_ONES};
    size_t length = 0;
    bool fits = tk_flow_draw_length(flow, allowed, wish, &length),
         is_text = role->domain && (role->domain->ascii || role->domain->utf8);
    alphabet kind = (alphabet)tk_choose(machine->stream, is_text ? ALPHABET_LETTERS : ALPHABET_ONES,
                                        likely[tk_roll(machine->stream, TK_COUNT(likely))], TK_MARK_NONE);
    if (fits) make(flow, writer, length, kind, inputs);
    return fits;
}

static bool returns_output(const tk_method *method) { return strncmp(method->call.text, "$out", 4) == 0; }

bool tk_flow_number(const tk_method *method, tk_outcome outcome, size_t *number) {
    *number = 0;
    if (outcome.type && outcome.type->kind != TK_KIND_INTEGER) return false;
    if (outcome.value) {
        if (!tk_value_to_size(outcome.type, outcome.value, number) || !TK_IS_LENGTH(*number)) *number = 0;
        return true;
    }
    if (!outcome.has_result || method->call.result || (outcome.type && !returns_output(method))) return false;
    if (outcome.result > 0 && TK_IS_LENGTH(outcome.result)) *number = (size_t)outcome.result;
    return true;
}

/* A 1 may as well be a status that means success. */
bool tk_flow_echoes(const tk_method *method, tk_outcome outcome, size_t length) {
    size_t number = 0;
    return tk_flow_number(method, outcome, &number) && number == length &&
           (length > 1 || method->call.status_assumed || returns_output(method));
}

bool tk_flow_taken(tk_flow *flow, const tk_method *method, tk_outcome outcome, bool counts, size_t length,
                   size_t *taken) {
    *taken = outcome.status == TK_STATUS_OK ? length : 0;
    if (outcome.status == TK_STATUS_FAILURE && method->call.status_assumed && !outcome.has_result &&
        method->verb != TK_VERB_SKIP)
        tk_test_hint(flow->machine->t,
                     "if '%s' returns a number of bytes, start its template with '$out.len ='", method->name);
    if (!counts) return true;
    if (!tk_flow_number(method, outcome, taken)) return false;
    if (*taken > length) tk_machine_diverge(flow->machine, method, outcome, "at most %zu", length);
    /* An `int` is taken for a status until it is seen to count. */
    if (*taken && outcome.status == TK_STATUS_FAILURE && method->call.status_assumed) {
        tk_tally *tally = tk_machine_state(flow->machine, method)->tally;
        tally->outcomes[TK_STATUS_FAILURE]--;
        tally->outcomes[TK_STATUS_OK]++;
        flow->machine->succeeded |= method == flow->machine->stepping;
    }
    return true;
}

bool tk_flow_tells_length(const tk_method *reader) {
    const tk_role *role = tk_callable_role(&reader->call, "out");
    const char *text = reader->call.text;
    if (!role || role->type->kind != TK_KIND_BYTES) return false;
    for (const char *at = text; (at = strstr(at, "$out.len")); at++) {
        const char *after = at + strlen("$out.len");
        after += strspn(after, " ");
        if ((at > text && at[-1] == '&') || (after[0] == '=' && after[1] != '=')) return true;
    }
    return !strstr(text, "$out.ptr");
}

tk_outcome tk_flow_read(tk_flow *flow, const tk_method *reader, const tk_method *writer, size_t capacity,
                        tk_inputs inputs, tk_span *got) {
    tk_machine *machine = flow->machine;
    const tk_role *role = tk_callable_role(&reader->call, "out");
    const tk_domain *domain = value_role(writer)->domain;
    if (role->passing == TK_PASS_BUFFER) {
        char number[24] = "";
        if (machine->stream->narrates) (void)snprintf(number, sizeof number, "%zu", capacity);
        tk_show_as(machine, reader, "$out.cap", number, &inputs);
        inputs.has_capacity = true;
        inputs.capacity = capacity;
        inputs.alignment = domain ? domain->align & -domain->align : 0;
    }
    tk_outcome outcome = tk_machine_call(machine, reader, inputs);
    if (outcome.overran)
        tk_stream_fail(machine->stream, machine->stream->blame, reader->origin,
                       "'%s' wrote past the end of a buffer of %zu bytes", reader->name, capacity);
    *got = (tk_span){"", 0};
    if (outcome.status != TK_STATUS_OK) return outcome;
    if (!outcome.value && role->passing == TK_PASS_BUFFER)
        tk_stream_fail(machine->stream, machine->stream->blame, reader->origin,
                       "'%s' says that it put %zu bytes into a buffer of %zu", reader->name, outcome.length,
                       capacity);
    if (!outcome.value) tk_machine_diverge(machine, reader, outcome, "a pointer to the bytes");
    *got = role->type->kind == TK_KIND_BYTES ? tk_span_load(role->type, outcome.value)
                                             : (tk_span){outcome.value, role->type->size};
    return outcome;
}

void tk_flow_diverge(tk_flow *flow, const tk_method *reader, tk_outcome outcome, tk_span got, tk_span wanted,
                     const char *what) {
    tk_machine *machine = flow->machine;
    size_t at = 0, shared = tk_least(got.length, wanted.length);
    while (at < shared && got.start[at] == wanted.start[at]) at++;
    if (at < shared)
        tk_test_hint(machine->t, "the first difference is at byte %zu: got 0x%02x, want 0x%02x", at,
                     (unsigned char)got.start[at], (unsigned char)wanted.start[at]);
    if (outcome.result > 1 && !tk_flow_tells_length(reader) && !reader->call.result &&
        reader->call.status_assumed)
        tk_test_hint(machine->t,
                     "if '%s' returns how many bytes it gave, start its template with '$out.len ='",
                     reader->name);
    tk_machine_diverge(
        machine, reader, outcome, "%s, %s", what,
        tk_machine_show(machine, &tk_type_bytes, &(tk_bytes){(char *)wanted.start, wanted.length, 0}));
}

bool tk_source_is_known(tk_source known, const tk_machine *machine) {
    tk_source source = machine->trial->source;
    return known.interface == source.interface && known.subject == source.subject &&
           known.fixture == source.fixture;
}
