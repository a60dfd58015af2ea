/* Which faults a run favours, and the failing of allocations. */
#include "interpose/faults.h"

#include "sched/sched.h"

/* One chance in so many; zero is never. A run with all kinds at once seldom gets far, so each takes some. */
static uint64_t odds[TK_FAULT_KINDS];

static size_t index_of(unsigned fault) { return (size_t)__builtin_ctz(fault); }

void tk_fault_count(unsigned fault) {
    tk_sched.record->state.tally.faults[index_of(fault)]++;
    tk_sched.upsets++;
    tk_injected_faults++;
    tk_sched.running->harms += (fault & (TK_CHAOS_ALLOCATION | TK_CHAOS_ERRORS | TK_CHAOS_DECLARED)) != 0;
}

uint64_t tk_fault_propose(unsigned fault, uint64_t most, uint64_t rarity) {
    if (!(tk_sched.plan.chaos & fault) || !tk_sched.has_faults || tk_sched.running->spared & fault || !most)
        return 0;
    uint64_t chance = odds[index_of(fault)] * rarity,
             value = tk_decide(TK_DECIDE_FAULT, chance && tk_dice(chance) == 0 ? 1 + tk_dice(most) : 0);
    return value > most ? most : value;
}

uint64_t tk_fault_draw(unsigned fault, uint64_t most) {
    uint64_t value = tk_fault_propose(fault, most, 1);
    if (value) tk_fault_count(fault);
    return value;
}

/* Code that is not instrumented has few other points. The C library may be holding a lock of its own. */
static bool allocation_fails(const void *caller) {
    if (!tk_is_controlled) return false;
    TK_SCHEDULER_SCOPE("an allocation");
    tk_sched.running->site = caller;
    if (!tk_is_system_code(caller)) tk_point(TK_POINT_MINOR, caller);
    if (!tk_fault_draw(TK_CHAOS_ALLOCATION, 1)) return false;
    TK_TELL(TK_MOMENT_FAULT, 0, NULL, "an allocation fails");
    return true;
}

void tk_faults_prepare(void) {
    unsigned chaos = tk_sched.plan.chaos, chosen = chaos & (unsigned)tk_dice(0);
    for (size_t i = 0; i < TK_FAULT_KINDS; i++)
        if ((chosen ? chosen : chaos) >> i & 1) odds[i] = (uint64_t)3 << tk_dice(5);
    tk_allocation_oracle = allocation_fails;
}
