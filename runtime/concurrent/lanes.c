/* The lanes of a script as threads of a simulated run. */
#include "concurrent/campaign.h"
#include "sched/sched.h"

#include <string.h>

static struct {
    tk_turn_plan plan;
    tk_random random;
    const tk_thread *speaker; /* at TK_PACE_SERIAL, the one whose call is running */
} crew;

static void enter(uint64_t key) {
    if (!tk_sched.is_settled) tk_sched.running->context = (tk_context){.key = key};
}

static void give_up_turn(void) {
    if (crew.speaker != tk_sched.running) return;
    crew.speaker = NULL;
    tk_wake_all(&crew);
}

void tk_simulated_move_begin(const tk_move *move) {
    TK_SCHEDULER_SCOPE("its next call");
    TK_USER_SCOPE;
    enter(move->seed);
    if (!tk_move_is_threaded(move) || !crew.plan.work) return;
    tk_sched.running->site = NULL;
    tk_point(TK_POINT_SYNC, move);
    if (crew.plan.pace != TK_PACE_SERIAL) return;
    give_up_turn();
    while (tk_random_chance(&crew.random, 0.5)) tk_yield();
    while (crew.speaker) tk_await((tk_wait){&crew, TK_FOREVER, .is_unnamed = true});
    crew.speaker = tk_sched.running;
}

static void *run_lane(void *number) {
    TK_RUNTIME_SCOPE;
    crew.plan.work(*(const unsigned *)number, crew.plan.context);
    TK_SCHEDULER_SCOPE(NULL);
    give_up_turn();
    return NULL;
}

void tk_simulated_lanes_run(tk_turn_plan plan) {
    TK_SCHEDULER_SCOPE("the check");
    pthread_t threads[TK_MOST_LANES];
    unsigned numbers[TK_MOST_LANES];
    crew.plan = plan;
    crew.random = tk_random_from_seed(plan.seed);
    tk_sched.running->site = NULL;
    enter(1);
    for (unsigned i = 0; i < plan.lanes; i++) {
        numbers[i] = i;
        unsigned lane = tk_sched.is_settled ? 0 : tk_lane_new("caller %u", i + 1);
        int error = tk_thread_start((tk_thread_request){&threads[i], NULL, run_lane, .argument = &numbers[i]},
                                    0, lane, tk_key_new());
        if (error) tk_run_end(TK_ENDING_ESCAPE, "cannot start a thread: %s", strerror(error));
    }
    for (unsigned i = 0; i < plan.lanes; i++) tk_thread_join(threads[i], NULL, TK_FOREVER);
    crew.plan.work = NULL;
}
