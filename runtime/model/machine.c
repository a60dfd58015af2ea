/* Runs one case: the subject's life, and which step comes next. */
#include "model/machine.h"

#include "core/own.h"
#include "subject/fixture.h"
#include "suite/lifecycle.h"

#include <string.h>

/* Reproducers number the steps: the methods, then these, then the fixture's actions. */
enum { PASS_TIME, REOPEN, FAIL_ALLOCATION, BUILT_IN };

enum { MOST_REOPENINGS = 4, LATEST_ALLOCATION = 8, USUAL_WEIGHT = 10 };
enum { LONG_CASE = 200, LONGEST_GROWTH = 12000, MOST_PROPOSALS = 8 };

typedef struct {
    tk_machine machine;
    tk_source source;
    unsigned *weights;
    size_t count, reopenings;
    size_t auditor, audited;
} run;

tk_reference *tk_machine_add(tk_machine *machine, size_t size, tk_reference reference) {
    tk_reference *added = tk_arena_alloc(&machine->stream->arena, size, 0);
    *added = reference;
    added->machine = machine;
    if (machine->reference_count < TK_MOST_REFERENCES)
        machine->references[machine->reference_count++] = added;
    return added;
}

static void open_subject(run *now) {
    tk_machine *machine = &now->machine;
    machine->instance = tk_instance_open(machine->t, now->source);
    machine->instance->checks_invariants = false;
    now->source.directory = machine->instance->tmpdir;
}

static void close_subject(tk_machine *machine) {
    machine->doomed = 0; /* the calls that empty the subject must not be refused */
    for (size_t i = 0; i < machine->reference_count && machine->instance->alive; i++)
        if (machine->references[i]->let_go) machine->references[i]->let_go(machine->references[i]);
    tk_life_end(machine->instance);
}

static void survey_methods(tk_machine *machine) {
    const tk_interface *interface = machine->interface;
    machine->methods =
        tk_arena_alloc(&machine->stream->arena, interface->method_count * sizeof(tk_method_state), 0);
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        bool is_listed = !method->left_out && method->verb != TK_VERB_FREE;
        *tk_machine_state(machine, method) = (tk_method_state){
            .tally = is_listed ? tk_coverage_tally(machine->stream->coverage, method->name) : NULL,
            .is_offered = is_listed && tk_instance_offers(machine->instance, method) &&
                          (method->verb || !tk_source_exemption(machine->instance->source, method).smoke),
            .monotonic = tk_machine_law(machine, method, "monotonic"),
            .bounded = tk_machine_law(machine, method, "bounded"),
            .bears_faults = tk_machine_law(machine, method, "out-of-memory")};
    }
}

/* Where nothing constructs or frees the subject, the last case may have left something in it. */
static void empty_leftovers(tk_machine *machine) {
    tk_source source = machine->trial->source;
    if (source.fixture || (source.subject && !source.subject->singleton) ||
        tk_interface_destructor(machine->interface))
        return;
    const tk_method *clearer = tk_machine_find(machine, TK_VERB_CLEAR, 0);
    machine->keeps_leftovers = !clearer || clearer->in_transaction;
    if (!machine->keeps_leftovers) tk_instance_call(machine->instance, clearer, (tk_inputs){0});
}

void tk_machine_renew(tk_machine *machine) {
    run *now = (run *)machine;
    close_subject(machine);
    tk_text_truncate(&machine->t->journal, 0);
    now->source.directory = machine->trial->source.directory;
    open_subject(now);
    empty_leftovers(machine);
}

void tk_machine_require_remover(tk_machine *machine, const tk_method *remover) {
    if (machine->keeps_leftovers && !remover)
        TK_SKIP_CHECK(
            machine->t,
            "nothing empties the subject between cases; give it a 'subject' that does, or an 'op clear'");
}

static bool is_durable(tk_source source) {
    return source.subject
               ? source.subject->durable
               : source.fixture && source.fixture->detail && strcmp(source.fixture->detail, "durable") == 0;
}

static void weigh_built_in(run *now, bool is_workload) {
    const tk_machine *machine = &now->machine;
    unsigned *weights = now->weights + machine->interface->method_count;
    if (machine->stream->odometer || is_workload) return;
    /* In a simulation, a thread that ticks would have to live through days. */
    weights[PASS_TIME] = tk_fixture_hook(machine->interface, "advance") && !machine->stream->relay ? 3 : 0;
    weights[REOPEN] = is_durable(now->source) && tk_interface_destructor(machine->interface) ? 2 : 0;
    for (size_t i = 0; i < machine->reference_count; i++) {
        if (!machine->references[i]->pass_time) weights[PASS_TIME] = 0;
        if (!machine->references[i]->survives_reopening) weights[REOPEN] = 0;
    }
    for (size_t i = 0; i < machine->interface->method_count; i++)
        if (now->weights[i] && machine->methods[i].bears_faults) weights[FAIL_ALLOCATION] = 3;
}

static void weigh(run *now, bool is_workload) {
    tk_machine *machine = &now->machine;
    size_t methods = machine->interface->method_count, total = 0;
    for (now->count = methods + BUILT_IN;
         tk_fixture_of(machine->interface, TK_ENTRY_ACTION, now->count - methods - BUILT_IN);)
        now->count++;
    now->weights = tk_arena_alloc(&machine->stream->arena, now->count * sizeof(unsigned), 0);
    for (size_t i = 0; i < methods; i++) {
        const tk_method *method = &machine->interface->methods[i];
        int weight = -1;
        for (size_t n = 0; n < machine->reference_count && weight < 0 && machine->methods[i].is_offered; n++)
            if ((weight = machine->references[n]->weigh(machine->references[n], method)) > 0)
                machine->methods[i].owner = machine->references[n];
        if (weight <= 0) continue;
        total += now->weights[i] = is_workload && method->weight ? method->weight - 1 : (unsigned)weight;
        machine->methods[i].tally->is_stepped = now->weights[i];
    }
    for (size_t i = methods + BUILT_IN; i < now->count; i++) {
        tk_coverage_tally(machine->stream->coverage,
                          tk_fixture_of(machine->interface, TK_ENTRY_ACTION, i - methods - BUILT_IN)->name);
        total += now->weights[i] = USUAL_WEIGHT;
    }
    if (!total)
        TK_SKIP_CHECK(machine->t,
                      "no method may be called over and over; mark some with 'op', 'shape' or a contract");
    weigh_built_in(now, is_workload);
}

static void pass_time(tk_machine *machine) {
    static const tk_time spans[] = {TK_SECONDS(1), TK_MILLISECONDS(1), TK_MINUTES(1), TK_MINUTES(60),
                                    TK_MINUTES(24 * 60)};
    tk_stream *stream = machine->stream;
    tk_time span =
        spans[tk_choose(stream, TK_COUNT(spans) - 1, tk_roll(stream, TK_COUNT(spans)), TK_MARK_NONE)];
    tk_instance_advance(machine->instance,
                        span * (tk_time)(1 + tk_choose(stream, 59, tk_roll(stream, 60), TK_MARK_NONE)));
    for (size_t i = 0; i < machine->reference_count; i++)
        machine->references[i]->pass_time(machine->references[i]);
}

static void reopen(run *now) {
    tk_machine *machine = &now->machine;
    close_subject(machine);
    machine->stream->blame = TK_FAILURE_DIVERGENCE;
    open_subject(now);
    for (size_t i = 0; i < machine->interface->method_count; i++) machine->methods[i].has_last = false;
}

/* Returns the name of what happened, or NULL. */
static const char *take_step(run *now, size_t index) {
    static const char *const names[BUILT_IN] = {"(time passes)", "(reopen)", "(allocation fails)"};
    tk_machine *machine = &now->machine;
    tk_stream *stream = machine->stream;
    size_t methods = machine->interface->method_count, extra = index - methods;
    if (index < methods) {
        tk_reference *owner = machine->methods[index].owner;
        machine->stepping = &machine->interface->methods[index];
        machine->succeeded = false;
        owner->step(owner, machine->stepping);
        return machine->succeeded ? machine->stepping->name : NULL;
    }
    const tk_fixture_entry *action =
        extra >= BUILT_IN ? tk_fixture_of(machine->interface, TK_ENTRY_ACTION, extra - BUILT_IN) : NULL;
    if (extra == REOPEN && ++now->reopenings > MOST_REOPENINGS) return NULL;
    if (extra == REOPEN) reopen(now);
    if (extra == PASS_TIME) pass_time(machine);
    if (extra == FAIL_ALLOCATION)
        machine->doomed =
            1 + tk_choose(stream, LATEST_ALLOCATION - 1,
                          tk_roll(stream, 1 + tk_roll(stream, LATEST_ALLOCATION)), TK_MARK_NONE);
    stream->blame = action ? TK_FAILURE_LAW : stream->blame;
    if (action) tk_instance_run_entry(machine->instance, action, NULL);
    const char *name = action ? action->name : names[extra % BUILT_IN];
    tk_coverage_tally(stream->coverage, name)->outcomes[TK_STATUS_OK]++;
    return name;
}

/* Even a rare `clear` would keep a subject small, so a long case has it only late in each stretch. */
static bool is_early_clear(const run *now, size_t index) {
    const tk_interface *interface = now->machine.interface;
    const tk_stream *stream = now->machine.stream;
    size_t stretch = stream->length < LONGEST_GROWTH ? stream->length : LONGEST_GROWTH;
    return index < interface->method_count && interface->methods[index].verb == TK_VERB_CLEAR &&
           !interface->methods[index].weight && stretch > LONG_CASE &&
           stream->steps % stretch < stretch / 4 * 3;
}

static size_t propose_step(run *now, tk_mix *mix) {
    size_t index = tk_mix_propose(now->machine.stream, mix);
    for (int tries = 0; tries < MOST_PROPOSALS && is_early_clear(now, index); tries++)
        index = tk_mix_propose(now->machine.stream, mix);
    return index;
}

/* The closing look at the subject is made of ordinary steps, so that those which do not matter shrink away.
 */
static size_t propose(run *now, tk_mix *mix) {
    const tk_machine *machine = &now->machine;
    size_t index = now->auditor || now->audited ? now->count : propose_step(now, mix);
    for (;
         index == now->count && tk_stream_invents(machine->stream) && now->auditor < machine->reference_count;
         now->auditor++, now->audited = 0) {
        tk_reference *reference = machine->references[now->auditor];
        const tk_method *method = reference->audit ? reference->audit(reference, now->audited++) : NULL;
        if (method) return (size_t)(method - machine->interface->methods);
    }
    return index;
}

/* Laws are given the subject, so each instance has its own. */
static void add_user_laws(tk_machine *machine) {
    machine->stream->laws = NULL;
    machine->stream->blame = TK_FAILURE_HARNESS;
    tk_instance_hook(machine->instance, "laws", NULL);
}

void tk_machine_run(tk_stream *stream, const void *context) {
    const tk_machine_plan *plan = context;
    run *now = tk_arena_alloc(&stream->arena, sizeof *now, 0);
    tk_machine *machine = &now->machine;
    *machine =
        (tk_machine){stream, stream->t, plan->trial, plan->trial->source.interface, .grows = plan->grows};
    now->source = plan->trial->source;
    now->source.is_modelled = true;
    now->source.is_quiet = !stream->narrates;
    stream->blame = TK_FAILURE_HARNESS;
    tk_world_begin(stream->t);
    open_subject(now);
    survey_methods(machine);
    empty_leftovers(machine);
    for (tk_reference_maker *const *make = plan->makers; *make; make++) (*make)(machine);
    weigh(now, plan->is_workload);
    if (plan->spares_allocations) now->weights[machine->interface->method_count + FAIL_ALLOCATION] = 0;
    add_user_laws(machine);
    tk_mix mix = {now->weights, now->count, .is_fixed = plan->is_workload};
    for (size_t index;
         !machine->is_over && (index = tk_step_begin(stream, now->count, propose(now, &mix))) < now->count;) {
        const tk_instance *before = machine->instance;
        bool is_allowed = index < machine->interface->method_count ? machine->methods[index].owner != NULL
                                                                   : now->weights[index];
        stream->blame = TK_FAILURE_DIVERGENCE;
        const char *name = is_allowed ? take_step(now, index) : NULL;
        stream->repeated = NULL;
        if (machine->instance != before) add_user_laws(machine);
        if (is_allowed && !machine->is_over) tk_step_end(stream, name);
    }
    stream->blame = TK_FAILURE_DIVERGENCE;
    close_subject(machine);
}
