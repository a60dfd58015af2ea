/* Choices and notes of the user's. */
#include "sim/world.h"

#include <stdio.h>

static uint64_t draw(tk_decision_kind kind, uint64_t most) {
    uint64_t value = tk_decide(kind, tk_dice(most + 1));
    return value > most ? most : value;
}

uint64_t tk_draw_up_to(uint64_t most) { return draw(TK_DECIDE_DRAW, most); }
uint64_t tk_draw_delay(uint64_t most) { return draw(TK_DECIDE_DELAY, most); }

uint64_t tk_sim_choose(tk_test *t, uint64_t low, uint64_t high) {
    TK_SIM_FUNCTION(t, low);
    if (low > high) tk_fail_at(t, t->origin, "tk_sim_choose was given an empty range");
    return low + tk_draw_up_to(high - low);
}

void tk_sim_note(tk_test *t, const char *format, ...) {
    TK_SIM_FUNCTION(t, );
    if (!tk_sched.plan.narrates) return;
    char text[2 * sizeof tk_sched.record->events->text];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    TK_TELL(TK_MOMENT_NOTE, 0, NULL, "%s", text);
}

bool tk_sim_strikes(tk_test *t, const char *name) {
    TK_SIM_FUNCTION(t, false);
    if (!tk_fault_draw(TK_CHAOS_DECLARED, 1)) return false;
    TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s", name);
    return true;
}
