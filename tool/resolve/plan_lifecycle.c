/* The lifecycle and durability checks. Each is there only when its directive or its hook is. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

#define DURABLE_CHECKS "durable durable-kill"

/* The fixture is not known here, so the runtime leaves these out unless it has the hook. */
static void plan_latent(Planner *planner, const char *name, const char *hook) {
    Check *check = NEW(Check, .name = name, .only_with = hook, .latent = true, .at = planner->interface->at);
    PUSH(planner->interface->checks, check);
}

static void plan_durable(Planner *planner) {
    EACH (name, words_split(DURABLE_CHECKS)) {
        EACH (subject, planner->interface->subjects) {
            const Directive *durable = directives_find(subject->directives, DIRECTIVE_DURABLE);
            if (durable)
                PUSH(planner->interface->checks,
                     NEW(Check, .name = name, .subject = subject, .at = durable->at));
        }
        plan_latent(planner, name, "durable");
    }
}

void plan_lifecycle(Planner *planner) { plan_durable(planner); }
