/* The machine of kv_machine.h under Testkit, with every default but the numbers of cases and of steps. */
#include "kv_machine.h"

#include <stdlib.h>
#include <testkit/primitives.h>
#include <testkit/property.h>

typedef struct {
    Probing *table;
    Expected expected;
} machine;

static void put(tk_test *t, void *state) {
    machine *now = state;
    int key = (int)tk_draw_int(t, 0, KEYS - 1), value = (int)tk_draw_int(t, 0, VALUES - 1);
    tk_equal(t, probing_put(now->table, &key, sizeof key, value), true);
    now->expected.holds[key] = true;
    now->expected.values[key] = value;
}

static void get(tk_test *t, void *state) {
    machine *now = state;
    int key = (int)tk_draw_int(t, 0, KEYS - 1), value = 0;
    tk_equal(t, probing_get(now->table, &key, sizeof key, &value), now->expected.holds[key]);
    if (now->expected.holds[key]) tk_equal(t, value, now->expected.values[key]);
}

static void del(tk_test *t, void *state) {
    machine *now = state;
    int key = (int)tk_draw_int(t, 0, KEYS - 1);
    tk_equal(t, probing_del(now->table, &key, sizeof key), now->expected.holds[key]);
    now->expected.holds[key] = false;
}

static void free_table(void *table) { probing_free(table); }

static void any_history(tk_test *t, void *context) {
    (void)context;
    static const tk_action actions[] = {
        {.name = "put", .run = put}, {.name = "get", .run = get}, {.name = "del", .run = del}};
    machine now = {.table = probing_new()};
    tk_defer(t, free_table, now.table);
    tk_run_actions(t, actions, sizeof actions / sizeof *actions, &now);
}

static void search(tk_test *t, void *cases) {
    tk_for_all(t, any_history, .cases = (unsigned)strtoul(cases, NULL, 10), .steps = LONGEST);
}

int main(int argc, char **argv) { return argc != 2 || tk_run("kv", search, argv[1], NULL) != TK_PASSED; }
