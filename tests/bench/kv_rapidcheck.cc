// The machine of kv_machine.h under RapidCheck.
extern "C" {
#include "kv_machine.h"
}

#include <cstdio>
#include <cstdlib>
#include <rapidcheck.h>
#include <rapidcheck/state.h>
#include <string>

namespace {

long steps;

struct Table {
    Probing *table = probing_new();
    ~Table() { probing_free(table); }
};

struct Keyed : rc::state::Command<Expected, Table> {
    int key = *rc::gen::inRange<int>(0, KEYS);
};

struct Put : Keyed {
    int value = *rc::gen::inRange<int>(0, VALUES);
    void apply(Expected &expected) const override {
        expected.holds[key] = true;
        expected.values[key] = value;
    }
    void run(const Expected &, Table &subject) const override {
        steps++;
        RC_ASSERT(probing_put(subject.table, &key, sizeof key, value));
    }
};

struct Get : Keyed {
    void run(const Expected &expected, Table &subject) const override {
        int value = 0;
        steps++;
        RC_ASSERT(probing_get(subject.table, &key, sizeof key, &value) == expected.holds[key]);
        if (expected.holds[key]) RC_ASSERT(value == expected.values[key]);
    }
};

struct Del : Keyed {
    void apply(Expected &expected) const override { expected.holds[key] = false; }
    void run(const Expected &expected, Table &subject) const override {
        steps++;
        RC_ASSERT(probing_del(subject.table, &key, sizeof key) == expected.holds[key]);
    }
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    std::string settings = "seed=1 max_size=" + std::to_string(LONGEST) + " max_success=" + argv[1];
    setenv("RC_PARAMS", settings.c_str(), 1);
    bool holds = rc::check([] {
        Table subject;
        rc::state::check(Expected{}, subject, rc::state::gen::execOneOfWithArgs<Put, Get, Del>());
    });
    std::printf("%ld steps\n", steps);
    return !holds;
}
