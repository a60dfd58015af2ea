/* Each line is written at once, so a crash loses none, and by a bare system call, which no stub or simulation
 * sees. */
#include "subject/taping.h"

#include "core/own.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <testkit/recorder.h>
#include <unistd.h>

static struct {
    bool is_redirected;
    int descriptor;
    pid_t process; /* that has opened it */
    const tk_interface *interface;
    uint64_t instances, oldest; /* those before the oldest are lost, or another process's */
    const char *meddler;        /* a hook whose effects may outlast its instance */
} tape = {.descriptor = -1};

void tk_taping_redirect(int descriptor) {
    tape.is_redirected = true;
    tape.descriptor = descriptor;
    tape.process = getpid();
    tape.interface = NULL;
    tape.oldest = tape.instances + 1;
}

/* A test may record from several processes, and with several recorders. */
static void name_trace(tk_test *t, const char *folder, unsigned number, tk_text *path) {
    enum { LONGEST_NAME = NAME_MAX - 40 };
    tk_text_truncate(path, 0);
    for (const char *end = folder; *end; end++) {
        tk_text_add_span(path, end, 1);
        if (!end[1] || end[1] == '/') mkdir(path->data, 0777);
    }
    tk_text_add(path, "/");
    size_t start = path->length;
    tk_text_format(path, "%.*s", LONGEST_NAME, t->name);
    for (char *slash = path->data + start; (slash = strchr(slash, '/'));) *slash = '.';
    if (number > 1) tk_text_format(path, ".%u", number);
    tk_text_add(path, ".calls.jsonl");
}

static const char *wanted_folder(void) {
    const char *folder = getenv("TESTKIT_RECORD");
    return folder && *folder ? folder : NULL;
}

static void refuse(tk_test *t, tk_text *path) {
    int error = errno;
    tk_defer(t, NULL, path->data);
    tk_fail_at(t, (tk_origin){0}, "TESTKIT_RECORD: cannot make %s: %s", path->data, strerror(error));
}

static void open_file(tk_test *t, const char *folder) {
    tk_text path = {0};
    unsigned number = 0;
    do {
        name_trace(t, folder, ++number, &path);
        tape.descriptor =
            (int)syscall(SYS_openat, AT_FDCWD, path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (tape.descriptor < 0 && errno == EEXIST);
    tape.process = getpid();
    tape.interface = NULL;
    tape.oldest = tape.instances + 1;
    if (tape.descriptor < 0) refuse(t, &path);
    tk_text_free(&path);
}

static void close_recorder(void *recorder) { tk_recorder_close(recorder); }

tk_recorder *tk_test_recorder(tk_test *t) {
    TK_RUNTIME_SCOPE;
    tk_text path = {0};
    tk_recorder *recorder = NULL;
    unsigned number = 0;
    if (!wanted_folder()) return NULL;
    do {
        name_trace(t, wanted_folder(), ++number, &path);
        recorder = tk_recorder_open((tk_recorder_options){.path = path.data});
    } while (!recorder && errno == EEXIST);
    if (!recorder) refuse(t, &path);
    tk_text_free(&path);
    tk_defer(t, close_recorder, recorder);
    return recorder;
}

static bool is_taped(const tk_instance *instance) {
    return instance->taped && instance->taped >= tape.oldest && tape.descriptor >= 0 &&
           tape.process == getpid();
}

static void put(const tk_instance *instance, tk_text *line) {
    tk_line_finish(line);
    tk_text whole = {0};
    if (tape.interface != instance->source.interface)
        tk_line_header(&whole, instance->source.interface->name, instance->t->name);
    tape.interface = instance->source.interface;
    tk_text_add_span(&whole, line->data, line->length);
    for (size_t done = 0; done < whole.length;) {
        long written = syscall(SYS_write, tape.descriptor, whole.data + done, whole.length - done);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) {
            tape.descriptor = -1;
            tk_test_record(instance->t, (tk_origin){0}, "cannot write the trace of the calls: %s",
                           strerror(errno));
            break;
        }
        done += (size_t)written;
    }
    tk_text_free(&whole);
    tk_text_free(line);
}

void tk_taping_open(tk_instance *instance) {
    TK_RUNTIME_SCOPE;
    tk_source source = instance->source;
    if (source.directory || source.unstarted || source.configuration || source.fault || tape.meddler) return;
    if (!tape.is_redirected && !wanted_folder()) return;
    if (!tape.is_redirected && tape.process != getpid()) open_file(instance->t, wanted_folder());
    instance->taped = ++tape.instances;
    instance->taped_at = tk_clock_now(instance->t);
    if (!is_taped(instance)) return;
    tk_text line = {0};
    tk_line_start(&line, instance->taped);
    tk_line_text(&line, "open",
                 source.subject   ? source.subject->name
                 : source.fixture ? source.fixture->name
                                  : "");
    put(instance, &line);
}

/* Threads may come here at once. */
void tk_taping_lose(const tk_instance *instance, const char *reason) {
    TK_RUNTIME_SCOPE;
    static _Atomic uint64_t last;
    if (!is_taped(instance) || atomic_exchange(&last, instance->taped) == instance->taped) return;
    tk_text line = {0};
    tk_line_start(&line, instance->taped);
    tk_line_text(&line, "lost", reason);
    put(instance, &line);
}

static void note_time(tk_instance *instance, tk_text *line) {
    tk_time now = tk_clock_now(instance->t);
    if (now > instance->taped_at) tk_line_number(line, "after", now - instance->taped_at);
    instance->taped_at = now;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names;
}

void tk_taping_hook(tk_instance *instance, const tk_fixture_entry *entry, const tk_hook *hook) {
    TK_RUNTIME_SCOPE;
    static const char *const harmless[] = {"observe", "compare", "laws", "equivalent",
                                           "advance", "page",    NULL},
                             *const repeatable[] = {"seed", "enter_scope", "leave_scope", NULL};
    const tk_interface *interface = instance->source.interface;
    if (!is_taped(instance) || entry->kind == TK_ENTRY_ACTION) return;
    if (entry->kind != TK_ENTRY_HOOK) {
        tk_taping_lose(instance, "a fixture has made calls of its own");
        return;
    }
    for (size_t i = 0; i < interface->invariant_count; i++)
        if (strcmp(interface->invariants[i].name, entry->name) == 0) return;
    if (is_among(entry->name, harmless)) return;
    tk_text line = {0};
    tk_line_start(&line, instance->taped);
    tk_line_text(&line, "hook", entry->name);
    if (hook->name) tk_line_text(&line, "name", hook->name);
    if (hook->value) tk_line_number(&line, "value", hook->value);
    if (!is_among(entry->name, repeatable)) {
        tape.meddler = entry->name;
        tk_text_add(&line, ",\"fault\":true");
    }
    put(instance, &line);
}

static long long log_visit(tk_listener *listener, const void *key, const void *value) {
    tk_visit_log *log = (tk_visit_log *)listener;
    const tk_callback *callback = log->encoder.scope.method->call.callback;
    tk_text_add(&log->visits, log->visits.length ? ",{" : "{");
    if (key) {
        tk_text_add(&log->visits, "\"key\":");
        tk_encode_value(&log->encoder, &(tk_path){NULL, "key"}, callback->key, key);
    }
    if (value) {
        tk_text_add(&log->visits, key ? ",\"val\":" : "\"val\":");
        tk_encode_value(&log->encoder, &(tk_path){NULL, "val"}, callback->value, value);
    }
    tk_text_add(&log->visits, "}");
    long long answer = log->next && log->next->visit ? log->next->visit(log->next, key, value) : 0;
    log->was_stopped |= answer != 0;
    return answer;
}

void tk_visit_log_start(tk_visit_log *log, tk_scope scope, bool redacts, tk_listener *next) {
    *log = (tk_visit_log){{.visit = log_visit}, next, .encoder = {&log->visits, scope, redacts}};
}

void tk_taping_prepare(tk_tape_entry *entry, const tk_instance *instance, const tk_method *method,
                       tk_inputs *inputs) {
    if (!method || method->verb != TK_VERB_EACH || !instance->journal || !is_taped(instance)) return;
    tk_visit_log_start(&entry->log, (tk_scope){instance->source.interface, method}, !tape.is_redirected,
                       inputs->listener);
    inputs->listener = &entry->log.listener;
}

static const char *obstacle(const tk_instance *instance, const tk_method *method, tk_inputs inputs) {
    if (!instance->journal) return "several threads have called it";
    if (method->nature == TK_NATURE_BATCHES || inputs.slots) return "a check has passed memory of its own";
    if (method->call.needs_other) return "a call has involved another instance";
    if (method->call.callback && method->verb != TK_VERB_EACH) return "a call has taken a callback";
    return NULL;
}

void tk_taping_begin(tk_tape_entry *entry, tk_instance *instance, const tk_method *method,
                     const tk_frame *frame, tk_inputs inputs) {
    if (!method || !is_taped(instance)) return;
    TK_RUNTIME_SCOPE;
    const char *reason = obstacle(instance, method, inputs);
    if (reason && (!instance->journal || !tk_method_is_harmless(method))) tk_taping_lose(instance, reason);
    if (reason) return;
    tk_text *line = &entry->line;
    tk_line_call(&(tk_encoder){line, {instance->source.interface, method}, !tape.is_redirected},
                 instance->taped, (const void *const *)frame->slots);
    note_time(instance, line);
    tk_line_handle(line, "handle", frame->handle, tk_handle_identity_size(method));
    if (tk_method_has_block(method) && frame->handle)
        tk_line_size(line, "block", ((const tk_bytes *)frame->handle)->len);
    if (inputs.has_capacity) tk_line_size(line, "capacity", inputs.capacity);
    if (inputs.nulled) tk_line_number(line, "null", inputs.nulled);
    entry->faults = tk_injected_faults;
}

void tk_taping_end(tk_tape_entry *entry, const tk_instance *instance, const tk_method *method,
                   const tk_outcome *outcome) {
    tk_text *line = &entry->line;
    if (line->length) {
        TK_RUNTIME_SCOPE;
        tk_line_outcome(&(tk_encoder){line, {instance->source.interface, method}, !tape.is_redirected},
                        outcome->given, outcome->has_result ? &outcome->result : NULL, outcome->outputs);
        if (entry->log.listener.visit && !entry->log.was_stopped)
            tk_text_format(line, ",\"visits\":[%s]", tk_text_string(&entry->log.visits));
        tk_line_handle(line, "leaves", outcome->handle, tk_handle_identity_size(method));
        if (tape.meddler || tk_injected_faults != entry->faults || outcome->given != outcome->status)
            tk_text_add(line, ",\"fault\":true");
        put(instance, line);
    }
    if (entry->log.visits.data) tk_text_free(&entry->log.visits);
}
