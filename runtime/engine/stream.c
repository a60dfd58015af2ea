/* Recording and replaying choices, and choosing the steps of a case. */
#include "engine/stream.h"

#include "core/own.h"

#include <stdlib.h>

/* No step is begun with less room than this on the tape. */
enum { STEP_ROOM = 1 << 15 };

static _Thread_local tk_stream *running;

tk_stream *tk_stream_running(void) { return running; }

tk_stream *tk_stream_switch(tk_stream *stream) {
    tk_stream *before = running;
    running = stream;
    return before;
}

tk_stream *tk_stream_of(tk_test *t) {
    if (running) return running;
    tk_fail_at(t, t->origin, "only the body of tk_for_all may draw, on the test's own thread");
    abort(); /* on another thread, there is no value to go on with */
}

void tk_stream_fail(tk_stream *stream, tk_failure failure, tk_origin origin, const char *format, ...) {
    tk_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    stream->blame = failure;
    tk_test_fail_with(stream->t, origin, &message);
    abort();
}

void tk_stream_drop(tk_stream *stream) {
    stream->is_dropped = true;
    tk_test_stop(stream->t);
    abort();
}

bool tk_odometer_advance(tk_odometer *odometer) {
    odometer->count = odometer->at;
    odometer->at = 0;
    while (odometer->count && ++odometer->digits[odometer->count - 1] >= odometer->bases[odometer->count - 1])
        odometer->count--;
    return odometer->count;
}

uint64_t tk_pick(tk_stream *stream, uint64_t count) {
    tk_odometer *odometer = stream->odometer;
    if (!odometer || count < 2) return tk_roll(stream, count);
    if (odometer->at == TK_MOST_DIGITS)
        tk_stream_fail(stream, TK_FAILURE_HARNESS, stream->t->origin,
                       "a case makes more than %d choices, which is too many to try all of", TK_MOST_DIGITS);
    if (odometer->at == odometer->count) odometer->digits[odometer->count++] = 0;
    odometer->bases[odometer->at] = (unsigned)count;
    return odometer->digits[odometer->at++];
}

size_t tk_step_begin(tk_stream *stream, size_t count, size_t proposal) {
    const tk_tape *given = stream->given;
    tk_stream_beat(stream);
    while (given && stream->at < given->count && !tk_choice_is_boundary(given->choices[stream->at]))
        stream->at++;
    if (given) {
        const tk_choice *next = stream->at < given->count ? &given->choices[stream->at++] : NULL;
        proposal = count && next && next->mark == TK_MARK_STEP ? next->value % count : count;
    }
    if (stream->relay) proposal = stream->relay->step(count, proposal);
    if (proposal >= count || stream->made->capacity - stream->made->count < STEP_ROOM) {
        tk_stream_record(stream, 0, 0, TK_MARK_END);
        return count;
    }
    stream->steps++;
    if (count > *stream->actions) *stream->actions = count;
    return tk_stream_record(stream, proposal, count - 1, TK_MARK_STEP);
}

static void remix(tk_stream *stream, tk_mix *mix) {
    static const unsigned emphases[] = {0, 0, 1, 1, 1, 2, 4, 12};
    bool is_even = mix->is_fixed || !tk_roll(stream, 4);
    unsigned sum = 0;
    for (size_t i = 0; i < mix->count; i++)
        mix->sums[i] = sum += mix->weights[i] * (is_even ? 1 : emphases[tk_roll(stream, 8)]);
    bool is_empty = !sum;
    for (size_t i = 0; i < mix->count && is_empty; i++) mix->sums[i] = sum += mix->weights[i];
    mix->until = stream->steps + 1 + stream->length / 8 + tk_roll(stream, stream->length + 1);
}

static size_t propose_each(tk_stream *stream, const tk_mix *mix) {
    size_t possible = 0, index = 0;
    for (size_t i = 0; i < mix->count; i++) possible += mix->weights[i] > 0;
    for (size_t skipped = tk_pick(stream, possible); index < mix->count; index++)
        if (mix->weights[index] && !skipped--) break;
    return index;
}

size_t tk_mix_propose(tk_stream *stream, tk_mix *mix) {
    if (!tk_stream_invents(stream) || stream->steps >= stream->length || !mix->count) return mix->count;
    if (stream->deadline && stream->steps % 64 == 63 && tk_monotonic_now() > stream->deadline)
        stream->length = 0;
    if (stream->odometer) return propose_each(stream, mix);
    if (!mix->sums) mix->sums = tk_arena_alloc(&stream->arena, mix->count * sizeof *mix->sums, 0);
    if (stream->steps >= mix->until) remix(stream, mix);
    size_t index = 0;
    uint64_t roll = tk_roll(stream, mix->sums[mix->count - 1]);
    /* A branch on the roll could not be predicted. */
    for (size_t i = 0; i < mix->count; i++) index += roll >= mix->sums[i];
    return index;
}
