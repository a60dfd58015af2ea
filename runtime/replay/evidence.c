/* Shrinks the calls that lead to a divergence.
 *
 * What a trace says of a call holds only after all the calls before it. So a shorter list is judged by an
 * oracle, a subject that has kept to the whole trace. Without one, only those calls go that cannot matter to
 * the last. */
#include "replay/checks.h"

#include "core/own.h"
#include "engine/artifacts.h"
#include "primitives/disk.h"
#include "replay/decode.h"
#include "trace/line.h"

#include <string.h>

enum { SECONDS_TO_SHRINK = 20, SHOWN_LINES = 40 };

typedef struct {
    tk_line_place place;
    bool is_pinned, reads;
} step;

typedef struct {
    tk_test *t;
    const tk_bout *bout;
    tk_spot spot;
    const char *path, *tape;
    const tk_source *oracle;
    step *steps;
    size_t count;
    tk_line_place *places;
} shrinker;

static bool has_crashed(const tk_bout *bout) { return !bout->score->diverged; }

/* The instance's lines, up to the spot. The last write of its key is all that a map's answer depends on. */
static void gather(shrinker *now) {
    size_t mark = tk_test_mark(now->t), capacity = 0, last_write = 0;
    const tk_interface *interface = now->bout->source.interface;
    tk_reader *reader = tk_reader_open(now->t, interface, (tk_reading){.path = now->path});
    json_t *line = NULL, *key = NULL;
    while ((line = tk_reader_next(reader)) && reader->place.number < now->spot.line) {
    }
    bool is_keyed =
        line && json_object_get(line, "call") && tk_method_is_keyed(&interface->methods[now->spot.method]);
    if (is_keyed) key = json_incref(json_object_get(json_object_get(line, "in"), "key"));
    reader = tk_reader_open(now->t, interface, (tk_reading){.path = now->path});
    while ((line = tk_reader_next(reader)) && reader->place.number <= now->spot.line) {
        json_int_t instance = json_integer_value(json_object_get(line, "on"));
        if (instance != now->spot.instance && (instance || !json_object_get(line, "handle"))) continue;
        const tk_method *method = json_object_get(line, "call") ? tk_reader_method(reader) : NULL;
        bool is_last = reader->place.number == now->spot.line;
        if (json_object_get(line, "open")) now->count = last_write = 0;
        if (now->count == capacity)
            now->steps = tk_own_resize(now->steps, (capacity = 2 * capacity + 64) * sizeof(step));
        bool reads = method && tk_method_is_harmless(method),
             is_of_map = key && method && tk_method_is_keyed(method) && !method->in_transaction;
        now->steps[now->count++] = (step){reader->place, is_last || !(reads || is_of_map), reads};
        bool is_same_key = is_of_map && json_equal(key, json_object_get(json_object_get(line, "in"), "key"));
        if (is_same_key && !reads && !is_last && tk_reader_status(reader) == TK_STATUS_OK)
            last_write = now->count;
        if (method && method->verb == TK_VERB_FREE && !is_last) now->count = last_write = 0;
    }
    if (last_write) now->steps[last_write - 1].is_pinned = true;
    json_decref(key);
    tk_test_unwind(now->t, mark);
}

static tk_bout play(shrinker *now, tk_play given, tk_reading reading) {
    given.readings = &reading;
    given.reading_count = 1;
    given.is_renamed = now->spot.is_renamed;
    tk_bout bout = tk_bout_play(now->t, &given, true);
    tk_bouts_await(now->t, &bout, 1);
    return bout;
}

/* Plays the first `count` of the places. The test owns the result. */
static tk_bout attempt(shrinker *now, size_t count, bool narrates) {
    tk_reading chosen = {now->path, .places = now->places, .place_count = count};
    tk_play subject = {now->bout->source, .narrates = narrates, .judges_last = !now->oracle};
    if (!now->oracle) return play(now, subject, chosen);
    tk_bout recording = play(now, (tk_play){*now->oracle, .judges_nothing = true, .tape = now->tape}, chosen);
    if (recording.end == TK_BOUT_FINISHED) return play(now, subject, (tk_reading){.path = now->tape});
    recording.end = TK_BOUT_REFUSED;
    return recording;
}

static bool fails_alike(const shrinker *now, const tk_bout *tried) {
    if (has_crashed(tried) != has_crashed(now->bout) || tried->end != now->bout->end) return false;
    tk_spot spot = has_crashed(tried) ? tried->score->current : tried->score->first;
    return spot.method == now->spot.method && (now->oracle || spot.line == now->spot.line);
}

static bool may_go(const shrinker *now, size_t index, bool only_reads) {
    const step *own = &now->steps[index];
    if (index + 1 == now->count || (only_reads && !own->reads)) return false;
    return !own->is_pinned || (index > 0 && (now->oracle || has_crashed(now->bout))) ||
           (now->oracle && index == 0);
}

static size_t choose(shrinker *now, size_t from, size_t to, bool only_reads) {
    size_t count = 0;
    for (size_t i = 0; i < now->count; i++)
        if (i < from || i >= to || !may_go(now, i, only_reads)) now->places[count++] = now->steps[i].place;
    return count;
}

static bool still_fails(shrinker *now, size_t count) {
    size_t mark = tk_test_mark(now->t);
    tk_bout tried = attempt(now, count, false);
    bool fails = fails_alike(now, &tried);
    tk_test_unwind(now->t, mark);
    return fails;
}

/* Gives how many it has taken out. */
static size_t try_without(shrinker *now, size_t from, size_t to, bool only_reads) {
    size_t count = choose(now, from, to, only_reads), gone = now->count - count;
    if (!gone || !still_fails(now, count)) return 0;
    for (size_t kept = 0, i = 0; kept < count; i++)
        if (now->steps[i].place.number == now->places[kept].number) now->steps[kept++] = now->steps[i];
    now->count = count;
    return gone;
}

static void shrink(shrinker *now) {
    tk_time deadline = tk_monotonic_now() + TK_SECONDS(SECONDS_TO_SHRINK);
    try_without(now, 0, now->count, true);
    for (size_t chunk = now->count; chunk;) {
        size_t before = now->count;
        for (size_t from = 0; from < now->count && tk_monotonic_now() < deadline;)
            from += chunk - try_without(now, from, from + chunk, false);
        if (chunk > 1 || now->count == before) chunk /= 2;
    }
}

static void choose_oracle(shrinker *now, const tk_source *oracles, size_t oracle_count) {
    size_t count = choose(now, 0, 0, false), mark = tk_test_mark(now->t);
    for (size_t i = 0; i < oracle_count && !now->oracle; i++) {
        tk_bout bout = play(now, (tk_play){.source = oracles[i]},
                            (tk_reading){now->path, .places = now->places, .place_count = count});
        if (bout.end != TK_BOUT_FINISHED || bout.score->diverged || bout.score->abandoned) continue;
        now->oracle = &oracles[i];
        if (!still_fails(now, count)) now->oracle = NULL;
    }
    tk_test_unwind(now->t, mark);
}

static void save(shrinker *now) {
    tk_test *t = now->t;
    tk_text text = {0};
    if (now->oracle) {
        tk_disk_read(now->tape, &text);
    } else {
        const tk_interface *interface = now->bout->source.interface;
        tk_reader *reader = tk_reader_open(
            t, interface, (tk_reading){now->path, .places = now->places, .place_count = now->count});
        tk_line_header(&text, interface->name, t->name);
        while (tk_reader_next(reader))
            tk_text_format(&text, "%.*s\n", (int)strcspn(reader->text, "\r\n"), reader->text);
    }
    const char *stem = tk_artifact_stem(
        t, strstr(t->name, "rollout/") == t->name ? tk_source_name(now->bout->source) : NULL);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".calls.jsonl"), "the trace of those calls", &text);
    tk_text_free(&text);
}

static void add_calls(tk_text *into, const char *journal) {
    size_t lines = 0;
    for (const char *end = journal; (end = strchr(end, '\n')); end++) lines++;
    if (lines > SHOWN_LINES)
        tk_text_format(into, "\n    /* %zu earlier lines are not shown */", lines - SHOWN_LINES);
    for (; lines > SHOWN_LINES; lines--) journal = strchr(journal, '\n') + 1;
    size_t length = strlen(journal);
    bool is_whole = length && journal[length - 1] == '\n';
    tk_text_format(into, "\n%.*s%s", (int)(length - is_whole), journal, is_whole ? "" : "  <- ended here");
}

static void describe(tk_text *into, const tk_bout *bout) {
    tk_spot spot = has_crashed(bout) ? bout->score->current : bout->score->first;
    tk_text_format(into, "at '%s', %s", bout->source.interface->methods[spot.method].name,
                   has_crashed(bout) ? "" : bout->score->difference);
    if (has_crashed(bout)) tk_bout_describe_end(bout, into);
}

void tk_give_evidence(tk_test *t, const tk_bout *bout, tk_traces traces, const tk_source *oracles,
                      size_t oracle_count, tk_text *into) {
    tk_bout first = *bout; /* it may have gone on, and ended otherwise */
    if (!has_crashed(bout)) first.end = TK_BOUT_FINISHED;
    shrinker now = {t, &first, has_crashed(bout) ? bout->score->current : bout->score->first,
                    .tape = tk_artifact_path(t, tk_tmpdir(t), "/oracle")};
    now.path = traces.readings[now.spot.reading].path;
    gather(&now);
    tk_defer(t, NULL, now.steps);
    now.places = tk_alloc(t, now.count * sizeof *now.places);
    size_t before = now.count;
    if (first.end != TK_BOUT_HUNG) choose_oracle(&now, oracles, oracle_count);
    if (first.end != TK_BOUT_HUNG) shrink(&now);
    tk_bout last = attempt(&now, choose(&now, 0, 0, false), true);
    if (!fails_alike(&now, &last)) {
        describe(into, &first);
        tk_text_add(into, "\n    /* this instance's calls alone did not do that again */");
        return;
    }
    describe(into, &last);
    add_calls(into, last.score->journal);
    if (now.count < before)
        tk_test_hint(t, "shrinking took the calls of %s from %zu lines to %zu", tk_source_name(bout->source),
                     before, now.count);
    save(&now);
}
