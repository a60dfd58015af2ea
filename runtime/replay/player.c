/* Follows traces line by line. */
#include "replay/player.h"

#include "process/child.h"
#include "subject/fixture.h"
#include "subject/taping.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_JOURNAL = 1 << 19 };

static void run_hook(tk_player *player, tk_guest *guest, const char *name) {
    tk_reader *reader = player->reader;
    tk_hook hook = {.name = tk_reader_text(reader, "name"),
                    .value = json_integer_value(tk_reader_member(reader, "value", JSON_INTEGER))};
    if (tk_reader_flag(reader, "fault")) {
        tk_guest_abandon(player, guest, "a hook has injected a fault");
        return;
    }
    player->score->is_in_subject = true;
    if (!tk_instance_hook(guest->instance, name, &hook))
        tk_guest_abandon(player, guest, "the fixture lacks a hook that ran");
    player->score->is_in_subject = false;
}

/* A proxy cannot tell whose call it is that takes a handle and no instance. */
static long long instance_of(tk_player *player) {
    json_int_t number = json_integer_value(json_object_get(player->reader->line, "on"));
    const char *handle = number ? NULL : tk_reader_text(player->reader, "handle"), *key = NULL;
    json_t *entry = NULL;
    json_t *searched = handle ? player->guests : NULL;
    json_object_foreach(searched, key, entry) {
        const tk_guest *guest = tk_table_pointer(player->guests, key);
        if (json_object_get(guest->handles, handle)) return strtoll(key, NULL, 10);
    }
    return number;
}

static void play_line(tk_player *player) {
    tk_reader *reader = player->reader;
    tk_score *score = player->score;
    char key[32];
    score->current.line = reader->place.number;
    score->current.instance = instance_of(player);
    (void)snprintf(key, sizeof key, "%lld", score->current.instance);
    const char *subject = tk_reader_text(reader, "open"), *hook = tk_reader_text(reader, "hook"),
               *lost = tk_reader_text(reader, "lost");
    bool is_call = !subject && !hook && !lost;
    if (is_call && !tk_reader_text(reader, "call"))
        tk_reader_refuse(reader, "a line needs one of 'call', 'open', 'hook' and 'lost'");
    const tk_method *method = is_call ? tk_reader_method(reader) : NULL;
    tk_guest *guest = subject ? NULL : tk_table_pointer(player->guests, key);
    if (!guest) guest = tk_guest_admit(player, key, subject);

    score->current.is_renamed = reader->is_renamed;
    score->calls += is_call;
    if (method) score->current.method = (size_t)(method - reader->interface->methods);
    if (!guest->is_abandoned) {
        tk_time pause = (tk_time)tk_reader_size(reader, "after");
        if (pause) tk_instance_advance(guest->instance, pause);
        if (lost) tk_guest_abandon(player, guest, lost);
        if (hook) run_hook(player, guest, hook);
        if (method && guest->instance->alive) tk_play_call(player, guest, method);
    }
    if (!player->play->narrates) tk_text_truncate(&player->t->journal, 0);
    bool is_stopping = score->diverged && !player->play->goes_on;
    if (!method || method->verb != TK_VERB_FREE || tk_reader_size(reader, "null") || is_stopping) return;
    /* Another thread may have got the same address, and made its first calls before this one returned. */
    if (!tk_reader_flag(reader, "overlap"))
        tk_guest_dismiss(player, key);
    else if (!guest->is_abandoned)
        tk_guest_abandon(player, guest, "its address was used again while it was being freed");
}

static json_t *next_line(tk_player *player) {
    player->score->is_idle = true;
    json_t *line = tk_reader_next(player->reader);
    player->score->is_idle = false;
    tk_test_progress(player->t);
    return line;
}

static void keep_journal_short(tk_text *journal) {
    if (journal->length < LONGEST_JOURNAL) return;
    const char *kept = strchr(journal->data + journal->length / 2, '\n');
    size_t length = kept ? strlen(++kept) : 0;
    if (kept) memmove(journal->data, kept, length);
    tk_text_truncate(journal, length);
}

/* False if it has stopped at a divergence. */
static bool play_reading(tk_player *player, tk_reading reading) {
    tk_test *t = player->t;
    tk_score *score = player->score;
    size_t mark = tk_test_mark(t), calls = score->calls;
    player->reader = tk_reader_open(t, player->play->source.interface, reading);
    player->reader->is_renamed = player->play->is_renamed;
    player->mark = tk_test_mark(t);
    while (next_line(player)) {
        keep_journal_short(&t->journal);
        play_line(player);
        if (score->diverged && !player->play->goes_on) return false;
    }
    score->files += score->calls > calls;
    if (*player->reader->stranger) memcpy(score->stranger, player->reader->stranger, sizeof score->stranger);
    size_t used = strlen(score->remarks);
    if (player->reader->cut_line)
        (void)snprintf(score->remarks + used, sizeof score->remarks - used,
                       "  %s:%zu: the last line is cut off; the rest was used\n", reading.path,
                       player->reader->cut_line);
    tk_guests_dismiss(player);
    tk_test_unwind(t, mark);
    return true;
}

/* Each trace has begun in a fresh process, and nothing else is sure to empty a singleton. Whatever ends the
 * child early ends this process in the same way. */
static bool play_reading_apart(tk_player *player, tk_reading reading) {
    tk_score *score = player->score;
    (void)fflush(NULL);
    score->is_between_readings = false;
    pid_t child = fork();
    if (child < 0) tk_fail_at(player->t, (tk_origin){0}, "cannot fork: %s", strerror(errno));
    if (!child) {
        play_reading(player, reading);
        score->is_between_readings = true;
        (void)fflush(NULL);
        tk_child_save_coverage();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (score->is_between_readings) return !score->diverged || player->play->goes_on;
    if (WIFSIGNALED(status)) {
        (void)signal(WTERMSIG(status), SIG_DFL);
        (void)raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

void tk_play_all(tk_test *t, const tk_play *play, tk_score *score) {
    tk_player player = {t, play, score, .guests = json_object()};
    tk_taping_redirect(-1);
    score->is_constructing = true;
    player.copies_inputs = !play->readings->places && tk_subject_copies_inputs(t, play->source);
    score->is_constructing = false;
    tk_text_truncate(&t->journal, 0);
    if (play->narrates) t->journal = (tk_text){score->journal, .capacity = sizeof score->journal};
    if (play->tape) tk_taping_redirect(open(play->tape, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    bool is_apart = tk_source_is_singleton(play->source) && play->reading_count > 1 && !play->tape;
    for (; score->current.reading < play->reading_count; score->current.reading++)
        if (!(is_apart ? play_reading_apart : play_reading)(&player, play->readings[score->current.reading]))
            return;
}
