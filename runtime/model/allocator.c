/* The reference for allocators: it fills every block that it is given, and expects to find that again. */
#include "model/amounts.h"

#include "engine/values.h"
#include "value/span.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_BLOCKS = 1024,
    MOST_LIVE_BYTES = 1 << 22,
    USUAL_LARGEST = 1 << 18,
    LARGEST = 1 << 22,      /* of the blocks that are filled */
    ALWAYS_CHECKED = 4096,  /* while no more bytes than this are live, all are checked after each call */
    LARGEST_ALIGNMENT = 12, /* in bits */
    NEAR_THE_END = 4200,
    SAFE_BLOCKS = 2,
    RUN = 251, /* of consecutive bytes in a block */
};

typedef struct {
    unsigned char *start;
    size_t size, usable, alignment;
    size_t number; /* in its name, and the seed of its contents */
} block;

typedef struct {
    tk_reference reference;
    const tk_method *releaser;
    block *blocks; /* oldest first */
    size_t count, capacity, bytes, made;
    size_t last_size;
} heap;

/* What a block holds from `at` to the end of that run, or to `end`. Never zero, so that a block which is used
 * again is not zeroed by chance. */
static tk_span filling(const block *own, size_t at, size_t end) {
    static unsigned char ramp[UCHAR_MAX + RUN];
    for (size_t i = 0; !ramp[sizeof ramp - 1]; i++) ramp[i] = (unsigned char)(i % UCHAR_MAX + 1);
    return (tk_span){(const char *)ramp + (own->number * 37 + at + at / RUN) % UCHAR_MAX,
                     tk_least(end - at, RUN - at % RUN)};
}

static void fill(const block *own, size_t from) {
    for (tk_span run; from < own->size; from += run.length) {
        run = filling(own, from, own->size);
        memcpy(own->start + from, run.start, run.length);
    }
}

static size_t first_change(const block *own, size_t length) {
    for (size_t at = 0; at < length;) {
        tk_span run = filling(own, at, length);
        if (memcmp(own->start + at, run.start, run.length) != 0) {
            for (const unsigned char *wanted = (const void *)run.start; own->start[at] == *wanted; wanted++)
                at++;
            return at;
        }
        at += run.length;
    }
    return length;
}

#define FAIL(all, method, ...) \
    tk_stream_fail((all)->reference.machine->stream, TK_FAILURE_DIVERGENCE, (method)->origin, __VA_ARGS__)

static void expect_intact(heap *all, const tk_method *method, const block *own, const char *when) {
    size_t at = first_change(own, own->size);
    if (at < own->size)
        FAIL(all, method, "byte %zu of the %zu in b%zu has changed %s '%s', though the block is in use", at,
             own->size, own->number, when, method->name);
}

static void expect_all_intact(heap *all, const tk_method *method, const char *when) {
    for (size_t i = 0; i < all->count; i++) expect_intact(all, method, &all->blocks[i], when);
}

static void expect_apart(heap *all, const tk_method *method, const block *own) {
    uintptr_t start = (uintptr_t)own->start;
    for (const block *other = all->blocks; own->usable && other < all->blocks + all->count; other++) {
        uintptr_t distance = start - (uintptr_t)other->start;
        if (other != own && other->usable && (distance < other->usable || -distance < own->usable))
            FAIL(all, method,
                 "'%s' gave a block of size %zu at b%zu %c %" PRIuPTR ", which overlaps b%zu, of size %zu",
                 method->name, own->usable, other->number, distance < other->usable ? '+' : '-',
                 distance < other->usable ? distance : -distance, other->number, other->usable);
    }
}

/* The size of any object is a multiple of its alignment, so no allocator for objects can do with less. */
static void expect_aligned(heap *all, const tk_method *method, const block *own) {
    const tk_domain *domain = method->call.block;
    bool is_asked = tk_callable_role(&method->call, "align"), is_declared = domain && domain->align;
    size_t alignment = is_asked      ? own->alignment
                       : is_declared ? domain->align
                                     : tk_least(own->size & -own->size, sizeof(void *));
    if (!own->size || !alignment || (uintptr_t)own->start % alignment == 0) return;
    if (!is_asked && !is_declared)
        tk_test_hint(all->reference.machine->t, "if it promises less, say so with 'domain blk align=N'");
    FAIL(all, method, "'%s' gave a block of size %zu that is not aligned to %zu", method->name, own->size,
         alignment);
}

static void expect_zeros(heap *all, const tk_method *method, const block *own, size_t from) {
    for (size_t at = from; method->zeroes && at < own->size; at++)
        if (own->start[at])
            FAIL(all, method, "'%s' gave a block of size %zu whose byte %zu is not zero", method->name,
                 own->size, at);
}

/* `size` is what $n stands for. `*place` is left with what the call made of $blk. */
static tk_outcome call(heap *all, const tk_method *method, const block *own, size_t size, tk_bytes *place) {
    tk_machine *machine = all->reference.machine;
    tk_inputs inputs = {.handle = place};
    *place = (tk_bytes){own->start, own->size, 0};
    tk_amount_give(machine, method, tk_callable_role(&method->call, "n"), size, &inputs);
    tk_amount_give(machine, method, tk_callable_role(&method->call, "align"), own->alignment, &inputs);
    if (machine->stream->narrates) {
        char name[24], length[24];
        (void)snprintf(name, sizeof name, "b%zu", own->number);
        (void)snprintf(length, sizeof length, "%zu", own->size);
        tk_show_as(machine, method, "$blk.len", length, &inputs);
        tk_show_as(machine, method, "$blk.ptr", name, &inputs);
        tk_show_as(machine, method, "$blk", name, &inputs);
        if (method->verb != TK_VERB_SIZE) tk_show_as(machine, method, "$out", name, &inputs);
    }
    return tk_machine_call(machine, method, inputs);
}

/* Sizes that no block can have are tried only where the domain reaches them, since some allocators abort. */
static bool draw_size(heap *all, const tk_method *method, size_t least, size_t near, size_t *size) {
    tk_machine *machine = all->reference.machine;
    tk_stream *stream = machine->stream;
    const tk_role *role = tk_callable_role(&method->call, "n");
    const tk_domain *domain = method->call.block;
    if (!role) {
        *size = domain && domain->has_length ? domain->min_length : 1;
        return true;
    }
    tk_lengths allowed = tk_amounts_of(role, USUAL_LARGEST), usual = allowed;
    usual.min = tk_lengths_fit(allowed, least);
    usual.max = tk_lengths_fit(allowed, LARGEST);
    tk_wish wish = {all->bytes < MOST_LIVE_BYTES ? SIZE_MAX : tk_lengths_fit(usual, 64),
                    .marks = {near, all->last_size}};
    if (!tk_amount_draw_for(machine, method, role, usual, wish, size) || *size < least) return false;
    if (allowed.max > PTRDIFF_MAX && tk_method_can_fail(method) && !role->domain->oneof_count &&
        tk_choose(stream, 1, tk_roll(stream, 16) == 1, TK_MARK_NONE))
        *size = allowed.max - (*size - usual.min) % NEAR_THE_END / allowed.step * allowed.step;
    else
        all->last_size = *size;
    return true;
}

static bool draw_alignment(heap *all, const tk_method *method, size_t *alignment) {
    tk_machine *machine = all->reference.machine;
    const tk_role *role = tk_callable_role(&method->call, "align");
    if (!role) return true;
    tk_lengths allowed = tk_amounts_of(role, 1 << LARGEST_ALIGNMENT);
    if (role->sample || (role->domain && role->domain->oneof_count))
        return tk_amount_draw_for(machine, method, role, allowed, (tk_wish){.most = SIZE_MAX}, alignment);
    size_t least = role->domain ? 1 : sizeof(void *), choices = 0;
    while (least < allowed.min && least <= LARGEST) least *= 2;
    while (least << choices <= tk_least(allowed.max, LARGEST)) choices++;
    if (choices)
        *alignment =
            least << tk_choose(machine->stream, choices - 1, tk_roll(machine->stream, choices), TK_MARK_NONE);
    return choices;
}

/* Judges a block that has just been given, whose first `kept` bytes were there before. */
static void receive(heap *all, const tk_method *method, block *own, size_t kept) {
    if (own->size > PTRDIFF_MAX)
        FAIL(all, method, "'%s' gave a block of size %zu, which no memory holds", method->name, own->size);
    own->usable = own->size;
    expect_aligned(all, method, own);
    expect_apart(all, method, own);
    size_t at = first_change(own, kept);
    if (at < kept)
        FAIL(all, method, "'%s' did not keep byte %zu of b%zu, of which %zu should stay", method->name, at,
             own->number, kept);
    expect_zeros(all, method, own, kept);
    fill(own, kept);
    all->bytes += own->size;
}

static block *add_block(heap *all, block made) {
    if (all->count == all->capacity) {
        all->capacity = all->capacity * 4 + 16;
        block *blocks =
            tk_arena_alloc(&all->reference.machine->stream->arena, all->capacity * sizeof *blocks, 0);
        if (all->count) memcpy(blocks, all->blocks, all->count * sizeof *blocks);
        all->blocks = blocks;
    }
    all->blocks[all->count] = made;
    return &all->blocks[all->count++];
}

/* How much fits among live blocks depends on where they lie, unless all have one size. */
static void expect_no_room(heap *all, const tk_method *method, tk_outcome outcome, size_t size) {
    tk_machine *machine = all->reference.machine;
    size_t room = machine->trial->suite->room;
    if (!size || tk_callable_role(&method->call, "align")) return;
    if (tk_callable_role(&method->call, "n") ? !all->count && size <= room : all->count < room)
        tk_machine_diverge(machine, method, outcome, "a block, since it has room for %zu and %zu are in use",
                           room, all->count);
}

static void allocate(heap *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    block made = {.number = all->made + 1, .alignment = sizeof(void *)};
    tk_bytes place;
    if (!draw_size(all, method, 0, machine->trial->suite->room, &made.size) ||
        !draw_alignment(all, method, &made.alignment) || all->count == MOST_BLOCKS ||
        !tk_machine_has_room(machine, method, all->count, SAFE_BLOCKS))
        return;
    all->made++;
    size_t doomed = machine->doomed;
    tk_outcome outcome = call(all, method, &made, made.size, &place);
    if (outcome.status != TK_STATUS_OK || !place.ptr) {
        if (machine->doomed == doomed) expect_no_room(all, method, outcome, made.size);
        return;
    }
    made.start = place.ptr;
    receive(all, method, add_block(all, made), 0);
}

/* Counted from the newest, so that a step keeps its block when older ones are shrunk away. */
static block *draw_block(heap *all) {
    tk_stream *stream = all->reference.machine->stream;
    size_t proposal = 0;
    if (all->count && tk_stream_invents(stream)) {
        uint64_t way = tk_roll(stream, 4);
        proposal = way == 1 ? all->count - 1 : way == 2 ? 0 : tk_pick(stream, all->count);
    }
    size_t age = tk_choose(stream, MOST_BLOCKS - 1, proposal, TK_MARK_NONE);
    return all->count ? &all->blocks[all->count - 1 - tk_least(age, all->count - 1)] : NULL;
}

/* A size of zero frees the block in some allocators and not in others, and NULL does not tell which. */
static void resize(heap *all, const tk_method *method) {
    block *own = draw_block(all);
    size_t size = 0;
    tk_bytes place;
    if (!draw_size(all, method, 1, own ? own->size : 0, &size) || !own) return;
    expect_intact(all, method, own, "before");
    tk_outcome outcome = call(all, method, own, size, &place);
    if (outcome.status != TK_STATUS_OK || !place.ptr) {
        expect_intact(all, method, own, "in a failed");
        return;
    }
    size_t kept = tk_least(own->size, size);
    all->bytes -= own->size;
    own->start = place.ptr;
    own->size = size;
    if (!tk_callable_role(&method->call, "align")) own->alignment = tk_least(own->alignment, sizeof(void *));
    receive(all, method, own, kept);
}

static void release(heap *all, const tk_method *method, block *own) {
    tk_bytes place;
    expect_intact(all, method, own, "before");
    tk_outcome outcome = call(all, method, own, own->size, &place);
    /* What an `int` means that no `status` describes is a guess. */
    if (outcome.status != TK_STATUS_OK && !method->call.status_assumed && own->size)
        tk_machine_diverge(all->reference.machine, method, outcome, "ok, since b%zu is in use", own->number);
    all->bytes -= own->size;
    memmove(own, own + 1, (size_t)(all->blocks + --all->count - own) * sizeof *own);
}

static void measure(heap *all, const tk_method *method, block *own) {
    tk_bytes place;
    tk_outcome outcome = call(all, method, own, own->size, &place);
    size_t usable = 0;
    if (!own->size) return;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &usable) || usable < own->size)
        tk_machine_diverge(all->reference.machine, method, outcome,
                           "at least the %zu that b%zu was asked for", own->size, own->number);
    own->usable = usable;
    expect_apart(all, method, own);
}

static void step(tk_reference *reference, const tk_method *method) {
    heap *all = (heap *)reference;
    tk_machine *machine = reference->machine;
    block *own = method->verb == TK_VERB_RELEASE || method->verb == TK_VERB_SIZE ? draw_block(all) : NULL;
    if (method->verb == TK_VERB_ALLOC) allocate(all, method);
    if (method->verb == TK_VERB_REALLOC) resize(all, method);
    if (method->verb == TK_VERB_RELEASE && own) release(all, method, own);
    if (method->verb == TK_VERB_SIZE && !strstr(method->call.text, "$blk"))
        tk_machine_call(machine, method, (tk_inputs){0});
    else if (method->verb == TK_VERB_SIZE && own)
        measure(all, method, own);
    if (method->verb == TK_VERB_CLEAR) {
        expect_all_intact(all, method, "before");
        machine->is_over |= tk_machine_call(machine, method, (tk_inputs){0}).status != TK_STATUS_OK;
        all->count = all->bytes = 0;
    }
    if (all->bytes <= ALWAYS_CHECKED) expect_all_intact(all, method, "in");
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    (void)reference;
    switch (method->verb) {
    case TK_VERB_ALLOC: return 40;
    case TK_VERB_RELEASE: return 40;
    case TK_VERB_REALLOC: return 20;
    case TK_VERB_SIZE: return 6;
    case TK_VERB_CLEAR: return 1;
    default: return -1;
    }
}

static void let_go(tk_reference *reference) {
    heap *all = (heap *)reference;
    const tk_method *destructor = tk_interface_destructor(reference->machine->interface);
    if (!all->releaser && destructor) expect_all_intact(all, destructor, "before");
    while (all->releaser && all->count) release(all, all->releaser, &all->blocks[all->count - 1]);
}

void tk_add_allocator_reference(tk_machine *machine) {
    if (!tk_machine_find(machine, TK_VERB_ALLOC, 0)) return;
    heap *all =
        (heap *)tk_machine_add(machine, sizeof *all, (tk_reference){NULL, weigh, step, .let_go = let_go});
    all->releaser = tk_machine_find(machine, TK_VERB_RELEASE, 0);
}
