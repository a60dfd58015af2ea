/* The public ways to start a search. */
#include "core/own.h"
#include "sim/search.h"

#include <stdio.h>
#include <testkit/sim.h>

typedef struct {
    void (*program)(void *context);
    void (*body)(tk_test *t, void *context);
    void *context;
} user_body;

static void call_body(tk_test *t, const void *given) {
    TK_USER_SCOPE;
    const user_body *user = given;
    if (user->program)
        user->program(user->context);
    else
        user->body(t, user->context);
}

static void run(tk_test *t, tk_origin origin, user_body user, tk_simulation options) {
    if (!user.program && !user.body) tk_fail_at(t, origin, "a simulation needs a body");
    if (options.budget < 0 || options.patience < 0)
        tk_fail_at(t, origin, "a simulation's budget and patience cannot be negative");
    if (options.chaos >= 2 * TK_CHAOS_DECLARED)
        tk_fail_at(t, origin, "chaos must be made of TK_CHAOS_ values");
    char part[16];
    (void)snprintf(part, sizeof part, "%u", ++t->searches);
    tk_system_search(t, &(tk_system){call_body, &user, origin, t->searches > 1 ? part : NULL, options.chaos,
                                     options.runs ? options.runs : TK_USUAL_RUNS,
                                     options.runs ? 0 : TK_SECONDS(TK_USUAL_SIM_SECONDS), options.budget,
                                     options.patience, options.replay, .is_program = user.program});
}

void tk_explore_at(tk_test *t, tk_origin origin, void (*body)(void *context), tk_simulation options) {
    run(t, origin, (user_body){.program = body, .context = options.context}, options);
}

void tk_simulate_at(tk_test *t, tk_origin origin, void (*body)(tk_test *t, void *context),
                    tk_simulation options) {
    run(t, origin, (user_body){.body = body, .context = options.context}, options);
}
