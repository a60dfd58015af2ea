/* Stubs in a run: their calls go into its trace, and they are slow or fail when the run says so. */
#include "sim/world.h"
#include "stub/watcher.h"
#include "value/value.h"

enum { LONGEST_DELAY_MS = 1000 };

/* Code that follows a call of a dependency seldom expects that others have run meanwhile. */
static void dawdle(tk_stub *stub) {
    uint64_t delay = tk_fault_draw(TK_CHAOS_LATENCY, LONGEST_DELAY_MS);
    if (delay) TK_TELL(TK_MOMENT_FAULT, 0, NULL, "the call takes %u ms", (unsigned)delay);
    tk_test *t = tk_stub_pause(stub);
    if (delay) {
        tk_sleep(TK_MILLISECONDS(delay));
    } else {
        TK_USER_SCOPE;
        tk_point(TK_POINT_SYNC, stub);
    }
    tk_stub_resume(stub, t);
}

static unsigned begin(tk_method_stub *method, tk_call_view view) {
    if (!tk_is_controlled) return 0;
    TK_SCHEDULER_SCOPE(NULL);
    tk_sched.running->call = method->info->name;
    tk_sched.running->site = NULL;
    unsigned link = tk_link_new();
    tk_text text = {0};
    tk_show_call(&text, method->info, view);
    TK_TELL(TK_MOMENT_BEGIN, link, NULL, "%s stub: %s", method->stub->type->name, tk_text_string(&text));
    tk_text_free(&text);
    dawdle(method->stub);
    return link;
}

static void end(const tk_stub_frame *frame) {
    TK_SCHEDULER_SCOPE(NULL);
    const tk_method_stub *method = frame->method;
    const tk_type *type = method->info->has_result ? tk_result_of(method->info)->type : NULL;
    /* A string or a struct may point to what cannot be read. */
    if (type && type->kind == TK_KIND_STRING) type = &tk_type_address;
    tk_text text = {0};
    if (type && type->kind != TK_KIND_STRUCT && (type == &tk_type_address || type->kind != TK_KIND_POINTER))
        tk_value_print(type, (const char *)frame->call + method->result_offset, &text);
    TK_TELL(TK_MOMENT_END, frame->link, NULL, "%s returns%s%s", method->info->name, text.length ? " " : "",
            tk_text_string(&text));
    tk_text_free(&text);
}

static bool chooses_fault(bool is_error) {
    if (!tk_is_controlled) return false;
    TK_SCHEDULER_SCOPE(NULL);
    if (!tk_fault_draw(is_error ? TK_CHAOS_ERRORS : TK_CHAOS_LATENCY, 1)) return false;
    TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s", is_error ? "the stub fails" : "the stub is slow");
    return true;
}

static void sees_fault(bool is_error) {
    if (tk_is_controlled) tk_fault_count(is_error ? TK_CHAOS_ERRORS : TK_CHAOS_LATENCY);
}

void tk_stubs_watch(void) {
    static const tk_stub_watcher watcher = {begin, end, chooses_fault, sees_fault};
    tk_stubs_watcher = &watcher;
}
