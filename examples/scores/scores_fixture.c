/* The cache over a fake database, which chaos may make fail. */
#include "database_stub.gen.h"
#include "scores.h"

#include <testkit/fixture.h>
#include <testkit/sim.h>

TK_SUBJECT(Scores, cached, Scores *) {
    DatabaseStub *database = database_stub_new(t, .fake = 1);
    tk_fault(database->write, -EIO, .chaos = 1);
    tk_fault(database->read, -EIO, .chaos = 1);
    *self = scores_new(&database->iface);
}

enum { PLAYERS = 3 };
static int best[PLAYERS];

static void play(tk_test *t, unsigned player, void *scores) {
    int score = best[player] + (int)tk_sim_choose(t, 1, 9);
    if (scores_set(scores, player, score) == 0) best[player] = score;
}

TK_HOOK(Scores, scenario, Scores *) {
    for (unsigned player = 0; player < PLAYERS; player++) tk_equal(t, scores_set(*self, player, 0), 0);
    tk_sim_workload(t, .name = "player", .operation = play, .context = *self, .clients = PLAYERS,
                    .operations = 5);
    tk_sim_run(t, TK_SECONDS(1));
    for (unsigned player = 0; player < PLAYERS; player++) {
        int score = -1;
        tk_equal(t, scores_get(*self, player, &score), 0);
        tk_equal(t, score, best[player]);
    }
}
