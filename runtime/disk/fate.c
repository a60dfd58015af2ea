/* Keeps, loses or tears each write. Each has a decision of its own, so any may overtake another, and
 * shrinking leaves only the harm that matters. */
#include "disk/fate.h"

#include "sim/world.h"

#include <inttypes.h>
#include <stdio.h>

enum { KEPT, LOST, FIRST_TEAR /* which keeps only the size */ };
enum { EIGHTHS = 8, PREFIXES = 1, GAPS = 2, PATTERNS = 3 };

tk_outage tk_outage_begin(tk_node node) {
    static const unsigned severities[] = {1, 2, 4, 4, 6, EIGHTHS};
    return (tk_outage){tk_world.nodes[node].lane,
                       severities[tk_dice(sizeof severities / sizeof *severities)]};
}

uint64_t tk_outage_decide(tk_outage outage, uint64_t key, uint64_t most) {
    tk_context *context = &tk_sched.running->context, before = *context;
    *context = (tk_context){.key = key};
    uint64_t roll = outage.severity == EIGHTHS ? 0 : tk_dice(EIGHTHS),
             harm = roll < 3    ? LOST
                    : roll == 3 ? FIRST_TEAR
                                : 1 + tk_dice(most),
             value = tk_decide(TK_DECIDE_FAULT, tk_dice(EIGHTHS) < outage.severity ? harm : KEPT);
    *context = before;
    return value > most ? most : value;
}

/* A tear keeps the first sectors, with or without the new size of the file; or all but one; or any. */
static bool keeps_sector(uint64_t fate, size_t index, size_t count) {
    if (fate < FIRST_TEAR) return fate == KEPT;
    uint64_t pattern = (fate - FIRST_TEAR) / 2;
    return pattern < PREFIXES * count ? index < pattern
           : pattern < GAPS * count   ? index != pattern - count
                                      : tk_key_of(pattern, index) & 1;
}

static bool keeps_size(uint64_t fate) {
    return fate == KEPT || (fate >= FIRST_TEAR && (fate - FIRST_TEAR) % 2 == 0);
}

static size_t sectors_kept(const tk_change *change, uint64_t fate) {
    size_t kept = 0;
    for (size_t i = 0; i < change->count; i++) kept += keeps_sector(fate, i, change->count);
    return kept;
}

static void tell(tk_outage outage, const tk_shadow *shadow, const tk_change *change, uint64_t fate,
                 bool has_grown, bool is_overtaken) {
    size_t kept = sectors_kept(change, fate), length = 0;
    if (!tk_sched.plan.narrates || fate == KEPT || (kept && kept == change->count)) return;
    char sectors[64] = "";
    for (; kept && length < change->count && length + 1 < sizeof sectors; length++)
        sectors[length] = keeps_sector(fate, length, change->count) ? '#' : '.';
    TK_TELL_HARM(outage, "the write of " TK_EXTENT " of %s is %s%s%s", TK_EXTENT_PARTS(change->extent),
                 shadow->name, kept ? "torn, and keeps the sectors marked: " : "lost", sectors,
                 kept           ? ""
                 : is_overtaken ? ", though a later one is kept"
                 : has_grown    ? ", though the file has grown"
                                : "");
}

static void apply(tk_shadow *shadow, const tk_change *change, uint64_t fate) {
    uint64_t end = keeps_size(fate) ? change->extent.to : 0;
    for (size_t i = 0; i < change->count; i++) {
        if (!keeps_sector(fate, i, change->count)) continue;
        tk_shadow_keep(shadow, change->versions[i]);
        uint64_t reach = (change->versions[i].index + 1) * (uint64_t)shadow->sector_size;
        if (reach > end) end = reach < change->extent.to ? reach : change->extent.to;
    }
    if (end > shadow->durable.size) shadow->durable.size = end;
}

void tk_outage_strike(tk_outage outage, tk_shadow *shadow) {
    uint64_t *fates = tk_own_alloc((shadow->change_count + 1) * sizeof *fates, 0);
    size_t last_kept = 0, last_touched = 0;
    for (size_t i = 0; i < shadow->change_count; i++) {
        const tk_change *change = &shadow->changes[i];
        fates[i] = tk_outage_decide(outage, change->key, LOST + 2 * (uint64_t)PATTERNS * change->count);
        if (sectors_kept(change, fates[i])) last_kept = i;
        if (fates[i] != LOST) last_touched = i;
    }
    for (size_t i = 0; i < shadow->change_count; i++) {
        const tk_change *change = &shadow->changes[i];
        uint64_t size = shadow->durable.size;
        if (!change->is_truncation) {
            apply(shadow, change, fates[i]);
            tell(outage, shadow, change, fates[i], shadow->durable.size > size, i < last_kept);
        } else if (fates[i] == KEPT || i < last_touched) {
            /* File systems free the blocks before they give the file others. */
            tk_shadow_cut(shadow, change->extent.from);
        } else {
            TK_TELL_HARM(outage, "the truncation of %s to %" PRIu64 " bytes is lost", shadow->name,
                         change->extent.from);
        }
    }
    tk_own_free(fates);
    tk_shadow_revert(shadow);
}
