/* What keeps each kind of method on its hot path. */
#include "bench/drill.h"

enum { USUAL_COUNT = 64 };

bool tk_method_spends_inputs(const tk_method *method) {
    bool stores = method && (method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD ||
                             method->verb == TK_VERB_PUSH || method->nature == TK_NATURE_WRITES);
    for (size_t i = 0; method && i < method->call.role_count; i++) {
        const tk_role *role = &method->call.roles[i];
        if (role->taken || role->object_taken ||
            (stores && role->by_pointer && !role->copied && role->passing == TK_PASS_INPUT))
            return true;
    }
    return false;
}

/* A fresh subject does for a method that cannot be called here. */
static void undo_with(tk_regimen *regimen, const tk_method *after) {
    regimen->after = after && after->in_transaction && !regimen->method->in_transaction ? NULL : after;
    if (!regimen->after) regimen->lifetime = regimen->count;
}

static void once_a_life(tk_regimen *regimen) {
    regimen->count = regimen->lifetime = 1;
    if (regimen->held > TK_SEEDED) regimen->held = TK_SEEDED;
}

static void plan_filling(const tk_stage *stage, tk_regimen *regimen) {
    regimen->count = regimen->spare = (stage->habits.room + 1) / 2;
    regimen->held = regimen->first = stage->habits.room / 2;
    undo_with(regimen, stage->habits.is_one_way ? NULL : tk_stage_remover(stage, regimen->method));
}

static void plan_walk(const tk_stage *stage, tk_regimen *regimen) {
    const tk_method *method = regimen->method, *next = tk_stage_find(stage, method, TK_VERB_NEXT),
                    *opener = method == next ? tk_stage_find(stage, method, TK_VERB_FIRST) : method;
    bool takes_key = false;
    for (size_t i = 0; next && i < next->call.role_count; i++)
        takes_key |= next->call.roles[i].passing == TK_PASS_INPUT;
    regimen->is_stateless = !opener || (takes_key && !opener->call.handle_size);
    if (regimen->is_stateless) return;
    regimen->has_one_handle = true;
    regimen->before = method == next ? opener : NULL;
    regimen->count = method == next && stage->habits.room ? stage->habits.room - 1 : 1;
    regimen->before_count = 1;
    /* A cursor that nothing frees may be one that frees itself at its end. */
    regimen->after = opener->closer                                       ? opener->closer
                     : opener->call.handle_size && !opener->shares_handle ? next
                                                                          : NULL;
    regimen->after_count = opener->closer ? 1 : stage->habits.room + 1;
}

static void plan_transaction(const tk_stage *stage, tk_regimen *regimen) {
    const tk_method *method = regimen->method, *aborter = tk_stage_find(stage, method, TK_VERB_ABORT);
    regimen->count = 1;
    if (method->verb == TK_VERB_BEGIN)
        undo_with(regimen, aborter ? aborter : tk_stage_find(stage, method, TK_VERB_COMMIT));
    else
        regimen->before = tk_stage_find(stage, method, TK_VERB_BEGIN);
}

static void plan_block(const tk_stage *stage, tk_regimen *regimen) {
    const tk_method *method = regimen->method;
    if (method->verb != TK_VERB_ALLOC) regimen->before = tk_stage_find(stage, method, TK_VERB_ALLOC);
    if (method->verb != TK_VERB_RELEASE) undo_with(regimen, tk_stage_find(stage, method, TK_VERB_RELEASE));
    if (regimen->before && !tk_method_can_fail(regimen->before)) regimen->count = 1;
    if (!tk_method_can_fail(method) && method->verb == TK_VERB_ALLOC) regimen->count = 1;
}

static void plan_device(const tk_stage *stage, tk_regimen *regimen) {
    const tk_method *method = regimen->method;
    if (method->verb == TK_VERB_WRITE) regimen->before = tk_stage_find(stage, method, TK_VERB_ERASE);
    regimen->is_stateless = !regimen->before;
    if (regimen->before) regimen->count = 1;
    if (method->verb == TK_VERB_PEEK && tk_stage_filler(stage, method) && !stage->habits.room)
        regimen->count = 0;
}

static void plan_other(const tk_stage *stage, tk_regimen *regimen) {
    const tk_method *method = regimen->method;
    const tk_terms *lease = method->in_pair ? stage->trial.check->terms : NULL;
    if (lease) {
        regimen->count = 1;
        regimen->lifetime = TK_USUAL_LIFETIME;
        *(method == lease->methods[0] ? &regimen->after : &regimen->before) =
            lease->methods[method == lease->methods[0]];
    } else if (method->nature == TK_NATURE_READS || method->nature == TK_NATURE_BATCHES) {
        regimen->is_stateless = true;
    } else if (!stage->habits.frees && !method->phase && (method->nature || method->has_budget)) {
        regimen->lifetime = stage->habits.lifetime ? stage->habits.lifetime : TK_USUAL_LIFETIME;
        if (regimen->count > regimen->lifetime) regimen->count = regimen->lifetime;
    } else {
        once_a_life(regimen);
    }
}

static void plan_verb(const tk_stage *stage, tk_regimen *regimen, bool inserts) {
    const tk_method *method = regimen->method, *filler = tk_stage_filler(stage, method);
    switch (method->verb) {
    case TK_VERB_OTHER: plan_other(stage, regimen); break;
    case TK_VERB_FREE: once_a_life(regimen); break;
    case TK_VERB_ADD:
    case TK_VERB_PUSH: plan_filling(stage, regimen); break;
    case TK_VERB_PUT:
        if (inserts) plan_filling(stage, regimen);
        if (inserts) break;
        regimen->accepted |=
            1U << TK_STATUS_EXISTS | (method->call.status_assumed ? 1U << TK_STATUS_FAILURE : 0);
        __attribute__((fallthrough));
    case TK_VERB_GET:
    case TK_VERB_HAS:
        regimen->count = stage->map ? stage->habits.room : USUAL_COUNT;
        regimen->is_stateless = true;
        break;
    case TK_VERB_DEL:
    case TK_VERB_POP:
    case TK_VERB_SKIP:
        if (!tk_stage_is_matched(stage, method)) filler = NULL;
        regimen->count = filler ? (stage->habits.room + 1) / 2 : 1;
        undo_with(regimen, stage->habits.is_one_way ? NULL : filler);
        break;
    case TK_VERB_CLEAR:
        regimen->count = 1;
        if (filler && stage->habits.room) undo_with(regimen, filler);
        regimen->after_count = stage->habits.room;
        break;
    case TK_VERB_FIRST:
    case TK_VERB_SEEK:
    case TK_VERB_NEXT: plan_walk(stage, regimen); break;
    case TK_VERB_BEGIN:
    case TK_VERB_COMMIT:
    case TK_VERB_ABORT: plan_transaction(stage, regimen); break;
    case TK_VERB_ALLOC:
    case TK_VERB_REALLOC:
    case TK_VERB_RELEASE: plan_block(stage, regimen); break;
    case TK_VERB_ENCODE:
    case TK_VERB_DECODE:
    case TK_VERB_BOUND: regimen->is_stateless = true; break;
    case TK_VERB_FEED:
    case TK_VERB_FINISH:
        once_a_life(regimen);
        regimen->accepted |= 1U << TK_STATUS_END;
        if (method->verb == TK_VERB_FINISH) regimen->before = tk_stage_find(stage, method, TK_VERB_FEED);
        break;
    case TK_VERB_SIZE:
        method->call.handle_size || tk_stage_find(stage, method, TK_VERB_ALLOC) ? plan_block(stage, regimen)
                                                                                : plan_device(stage, regimen);
        break;
    default: plan_device(stage, regimen);
    }
}

tk_regimen tk_regimen_of(const tk_stage *stage, const tk_method *method, bool inserts) {
    tk_regimen regimen = {method, .count = USUAL_COUNT, .lifetime = SIZE_MAX, .held = stage->habits.room,
                          .accepted = 1U << TK_STATUS_OK};
    plan_verb(stage, &regimen, inserts);
    bool has_inputs = false;
    for (size_t i = 0; i < method->call.role_count; i++)
        has_inputs |= method->call.roles[i].passing == TK_PASS_INPUT;
    /* A predicate that says no has not failed. */
    if (method->verb == TK_VERB_OTHER && (method->call.status_assumed || method->call.status_inherited) &&
        !has_inputs && regimen.is_stateless)
        regimen.accepted = ~0U;
    if (method->call.callback) regimen.count = 1;
    bool is_spending = tk_method_spends_inputs(method) || tk_method_spends_inputs(regimen.before) ||
                       tk_method_spends_inputs(regimen.after);
    if (is_spending && regimen.lifetime > TK_USUAL_LIFETIME) regimen.lifetime = TK_USUAL_LIFETIME;
    return regimen;
}
