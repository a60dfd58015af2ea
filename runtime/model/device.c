/* The reference for block devices, which have a fixed size, and for files, which grow. */
#include "model/amounts.h"

#include "model/image.h"
#include "suite/world.h"

#include <string.h>

enum { USUAL_FILE = 1 << 14, RECENT = 16, MOST_ERASED = 4, MOST_TOUCHED = 1 << 24, SAFE_FILE = 64 };

/* What no directive says, and a few calls on a fresh subject show. */
typedef struct {
    size_t size;
    bool may_be_longer; /* a file that cannot tell its size was not empty */
    bool write_counts;
} habits;

typedef struct {
    size_t offset, length;
} extent;

typedef struct {
    tk_reference reference;
    const tk_method *writer, *reader, *eraser, *syncer, *sizer;
    habits now;
    bool is_file;
    size_t unit; /* the bytes that $off counts in */
    size_t end;  /* of what a block device's calls may reach */
    tk_cell erased;
    tk_flow flow;
    tk_image image;
    extent recent[RECENT]; /* of the writes */
    size_t writes, touched;
    const extent *audited;
} device;

static const tk_role *role_of(const tk_method *method, const char *name) {
    return tk_callable_role(&method->call, name);
}

/* To many block devices, a count of zero is an error or the largest count. */
static tk_lengths lengths_of(const device *all, const tk_method *writer) {
    tk_lengths lengths = tk_flow_lengths(writer);
    if (!all->is_file) lengths.min = tk_lengths_fit(lengths, 1);
    return lengths;
}

/* In the units of $off. */
static tk_lengths offsets_of(const device *all, const tk_method *method) {
    tk_lengths offsets = tk_amounts_of(role_of(method, "off"), all->is_file ? USUAL_FILE : all->now.size);
    offsets.max = tk_least(offsets.max, all->is_file ? PTRDIFF_MAX / 2 : (all->end - 1) / all->unit);
    offsets.max -= offsets.max % offsets.step;
    return offsets;
}

/* In bytes, and with room for `length` of them. */
static bool draw_offset(device *all, const tk_method *method, size_t length, size_t most, size_t *offset) {
    tk_machine *machine = all->reference.machine;
    extent recent = all->audited
                        ? *all->audited
                        : all->recent[tk_roll(machine->stream, tk_least(all->writes, RECENT) + !all->writes)];
    size_t edge = tk_roll(machine->stream, 2) ? recent.offset + recent.length
                  : all->is_file              ? all->now.size
                                              : all->end - length;
    if (!all->is_file) most = all->end - tk_least(length, all->end);
    tk_wish wish = {
        most / all->unit, {recent.offset / all->unit, edge / all->unit}, all->audited, .is_offset = true};
    bool fits =
        tk_amount_draw_for(machine, method, role_of(method, "off"), offsets_of(all, method), wish, offset);
    *offset *= all->unit;
    return fits && (all->is_file || length <= all->end - *offset);
}

static tk_inputs at(device *all, const tk_method *method, size_t offset, size_t length, tk_inputs inputs) {
    tk_amount_give(all->reference.machine, method, role_of(method, "off"), offset / all->unit, &inputs);
    tk_amount_give(all->reference.machine, method, role_of(method, "n"), length / all->unit, &inputs);
    return inputs;
}

static bool may_refuse(tk_status status) { return tk_status_excuses(status) || status == TK_STATUS_FULL; }

/* After a call that may have left the file with any size from `least` to `most`. */
static void find_size(device *all, size_t least, size_t most) {
    tk_machine *machine = all->reference.machine;
    machine->is_over |= least != most && !all->sizer;
    if (least == most || !all->sizer) return;
    all->now.size = tk_amount_ask(machine, all->sizer);
    if (all->now.size < least || all->now.size > most)
        tk_stream_fail(machine->stream, machine->stream->blame, all->sizer->origin,
                       "'%s' gave %zu; want %zu to %zu", all->sizer->name, all->now.size, least, most);
    tk_image_cut(&all->image, all->now.size);
}

/* The bytes that an erase covers are a multiple of this. */
static size_t sector_of(const device *all, const tk_method *method) {
    return offsets_of(all, method).step * all->unit;
}

static bool erase_at(device *all, const tk_method *method, size_t offset, size_t length) {
    tk_outcome outcome =
        tk_machine_call(all->reference.machine, method, at(all, method, offset, length, (tk_inputs){0}));
    bool is_done = outcome.status == TK_STATUS_OK;
    if (!is_done && !may_refuse(outcome.status))
        tk_machine_diverge(all->reference.machine, method, outcome, "ok");
    tk_image_fill(&all->image, offset, length, is_done ? TK_CELL_ERASED : TK_CELL_UNKNOWN);
    all->touched += length;
    return is_done;
}

static tk_lengths erasures_of(const device *all, const tk_method *method) {
    const tk_role *role = role_of(method, "n");
    size_t step = sector_of(all, method) / all->unit;
    tk_lengths lengths = role ? tk_amounts_of(role, MOST_ERASED * step) : (tk_lengths){step, step, step};
    if (lengths.step < step) lengths.step = step;
    lengths.min = tk_lengths_fit(lengths, lengths.min ? lengths.min : 1);
    lengths.max = tk_lengths_fit(lengths, MOST_ERASED * lengths.min);
    return lengths;
}

static void erase(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    const tk_role *role = role_of(method, "n");
    tk_lengths lengths = erasures_of(all, method);
    size_t length = lengths.min, offset = 0;
    if (role &&
        !tk_amount_draw_for(machine, method, role, lengths, (tk_wish){.most = all->end / all->unit}, &length))
        return;
    if (draw_offset(all, method, length * all->unit, 0, &offset))
        erase_at(all, method, offset, length * all->unit);
}

/* What writing over programmed flash does differs from one kind to the next, so it is never done. */
static bool prepare(device *all, size_t offset, size_t length) {
    if (!all->eraser) return true;
    tk_lengths starts = offsets_of(all, all->eraser);
    size_t sector = sector_of(all, all->eraser), span = erasures_of(all, all->eraser).min * all->unit;
    for (size_t i = offset; i < offset + length; i++) {
        if (*tk_image_at(&all->image, i) == TK_CELL_ERASED) continue;
        size_t start = i - i % sector;
        if (start / all->unit < starts.min || start / all->unit > starts.max || span > all->end - start ||
            !erase_at(all, all->eraser, start, span))
            return false;
    }
    return true;
}

static size_t longest_file(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    size_t capacity = machine->trial->suite->capacity;
    if (capacity || all->now.write_counts || role_of(all->writer, "off")->domain)
        return capacity ? capacity : SIZE_MAX;
    return tk_machine_has_room(machine, method, SAFE_FILE, SAFE_FILE) ? SIZE_MAX : SAFE_FILE;
}

static void write_to(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    tk_inputs inputs = {0};
    size_t offset = 0, taken = 0, size = all->now.size,
           most = all->is_file ? longest_file(all, method) : all->end;
    if (!tk_flow_draw(&all->flow, method, lengths_of(all, method), (tk_wish){.most = most}, &inputs)) return;
    size_t length = all->flow.data.len;
    /* Whether writing nothing beyond the end makes a file longer is its own affair. */
    if (!draw_offset(all, method, length, length ? most - length : size, &offset) ||
        !prepare(all, offset, length))
        return;
    tk_outcome outcome = tk_machine_call(machine, method, at(all, method, offset, length, inputs));
    bool is_told = tk_flow_taken(&all->flow, method, outcome, all->now.write_counts, length, &taken),
         is_within = !all->is_file || offset + length <= size || (!size && !offset && length == 1);
    if (length && !taken && is_told && is_within && !all->eraser && !may_refuse(outcome.status))
        tk_machine_diverge(machine, method, outcome, "it to write the bytes");
    for (size_t i = 0; i < taken; i++)
        *tk_image_at(&all->image, offset + i) = ((const unsigned char *)all->flow.data.ptr)[i];
    all->recent[all->writes++ % RECENT] = (extent){offset, length};
    all->touched += length;
    if (all->is_file && taken && offset + taken > size) all->now.size = offset + taken;
    if (taken || !length) return;
    if (is_told && tk_machine_law(machine, method, "atomic")) return;
    /* A write that fails may have been made in part. */
    tk_image_fill(&all->image, offset, length, TK_CELL_UNKNOWN);
    if (all->is_file && offset + length > size) find_size(all, size, offset + length);
}

/* A byte that was never written may hold anything, but must keep it. All erased bytes are alike. */
static void compare(device *all, const tk_method *method, tk_outcome outcome, size_t offset, tk_span got) {
    size_t differences = 0;
    for (size_t i = 0; i < got.length; i++) {
        tk_cell *cell = tk_image_at(&all->image, offset + i);
        if (*cell == TK_CELL_ERASED) cell = &all->erased;
        if (*cell == TK_CELL_UNKNOWN) *cell = (unsigned char)got.start[i];
        differences += *cell != (unsigned char)got.start[i];
    }
    if (!differences) return;
    char *wanted = tk_arena_alloc(&all->reference.machine->stream->arena, got.length, 0);
    for (size_t i = 0; i < got.length; i++) {
        tk_cell cell = *tk_image_at(&all->image, offset + i);
        wanted[i] = (char)(cell == TK_CELL_ERASED ? all->erased : cell);
        if (cell == TK_CELL_ERASED && wanted[i] != got.start[i])
            tk_test_hint(all->reference.machine->t,
                         "every erased byte must read as the first did, which was 0x%02x", all->erased);
    }
    if (all->unit > 1)
        tk_test_hint(
            all->reference.machine->t,
            "$off was taken to count blocks of %zu bytes; if it counts bytes, add 'domain off align=N'",
            all->unit);
    tk_flow_diverge(&all->flow, method, outcome, got, (tk_span){wanted, got.length}, "what is stored there");
}

static bool draw_read_length(device *all, const tk_method *method, size_t most, size_t *length) {
    const tk_role *role = role_of(method, "n");
    tk_lengths lengths = lengths_of(all, all->writer);
    tk_wish wish = {most, {all->audited ? all->audited->length : all->now.size}, .insists = all->audited};
    if (!role || !role->domain) return tk_flow_draw_length(&all->flow, lengths, wish, length);
    tk_lengths allowed = tk_amounts_of(role, lengths.max);
    allowed.max = tk_lengths_fit(allowed, lengths.max / all->unit);
    if (!all->is_file) allowed.min = tk_lengths_fit(allowed, 1);
    wish.most /= all->unit;
    wish.marks[0] /= all->unit;
    bool fits = tk_amount_draw_for(all->reference.machine, method, role, allowed, wish, length);
    *length *= all->unit;
    return fits;
}

static void read_from(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    bool tells = tk_flow_tells_length(method),
         may_exceed = all->is_file && (tells || tk_method_can_fail(method));
    size_t size = all->is_file ? all->now.size : all->end, length = 0, offset = 0;
    if (!draw_read_length(all, method, may_exceed ? SIZE_MAX : size, &length) ||
        !draw_offset(all, method, length, may_exceed ? SIZE_MAX : size - length, &offset))
        return;
    tk_span got;
    tk_outcome outcome = tk_flow_read(&all->flow, method, all->writer, length,
                                      at(all, method, offset, length, (tk_inputs){0}), &got);
    size_t there = size > offset ? size - offset : 0;
    all->touched += length;
    if (!got.length && length && length <= there && !tk_status_excuses(outcome.status))
        tk_machine_diverge(machine, method, outcome, "%zu byte%s", length, length == 1 ? "" : "s");
    if (tells && got.length > there && !all->now.may_be_longer)
        tk_machine_diverge(machine, method, outcome, "a length of at most %zu, since the size is %zu", there,
                           size);
    if (got.length > there && !all->now.may_be_longer && machine->stream->narrates)
        tk_test_hint(machine->t,
                     "a read that succeeds beyond the end, and tells no length, must give zeros there");
    compare(all, method, outcome, offset, got);
}

/* Growing a file in this way may be refused, or ignored. */
static void truncate_to(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    const tk_role *role = role_of(method, "n");
    size_t size = all->now.size, wanted = 0;
    tk_wish wish = {all->sizer ? tk_least(longest_file(all, method), offsets_of(all, all->writer).max + size)
                               : size,
                    {size, size / 2},
                    .is_offset = true};
    if (!tk_amount_draw_for(machine, method, role, tk_amounts_of(role, USUAL_FILE), wish, &wanted)) return;
    tk_outcome outcome = tk_machine_call(machine, method, at(all, method, 0, wanted, (tk_inputs){0}));
    bool is_done = outcome.status == TK_STATUS_OK;
    if (!is_done && wanted < size && !may_refuse(outcome.status))
        tk_machine_diverge(machine, method, outcome, "ok");
    if (!is_done || wanted > size) {
        find_size(all, tk_least(size, wanted), size + wanted - tk_least(size, wanted));
        return;
    }
    tk_image_cut(&all->image, wanted);
    all->now.size = wanted;
    all->now.may_be_longer = false;
}

static void measure(device *all, const tk_method *method) {
    tk_outcome outcome = tk_machine_call(all->reference.machine, method, (tk_inputs){0});
    size_t size = 0;
    if (method != all->sizer || tk_status_excuses(outcome.status)) return;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &size) || size != all->now.size)
        tk_machine_diverge(all->reference.machine, method, outcome, "%zu", all->now.size);
}

static void synchronise(device *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK && !may_refuse(outcome.status))
        tk_machine_diverge(machine, method, outcome, "ok");
    machine->is_over |= outcome.status != TK_STATUS_OK; /* what was waiting may be lost */
}

static void step(tk_reference *reference, const tk_method *method) {
    static void (*const steps[])(device * all, const tk_method *method) = {
        [TK_VERB_SIZE] = measure, [TK_VERB_READ] = read_from,   [TK_VERB_WRITE] = write_to,
        [TK_VERB_ERASE] = erase,  [TK_VERB_SYNC] = synchronise, [TK_VERB_TRUNCATE] = truncate_to};
    device *all = (device *)reference;
    steps[method->verb](all, method);
    reference->machine->is_over |= all->touched > MOST_TOUCHED;
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    bool is_file = ((const device *)reference)->is_file;
    switch (method->verb) {
    case TK_VERB_WRITE:
    case TK_VERB_READ: return 40;
    case TK_VERB_ERASE: return is_file ? 0 : 6;
    case TK_VERB_TRUNCATE: return is_file ? 8 : 0;
    case TK_VERB_SIZE: return is_file ? 8 : 1;
    case TK_VERB_SYNC: return 3;
    default: return -1;
    }
}

static const tk_method *audit(tk_reference *reference, size_t index) {
    device *all = (device *)reference;
    size_t count = all->reader ? tk_least(all->writes, RECENT) : 0;
    all->audited = index < count ? &all->recent[index] : NULL;
    return index < count ? all->reader : index == count ? all->sizer : NULL;
}

static void let_go(tk_reference *reference) {
    device *all = (device *)reference;
    if (all->syncer) synchronise(all, all->syncer);
}

static bool is_raw(const tk_type *type) {
    return type->kind == TK_KIND_BYTES || type->kind == TK_KIND_INTEGER ||
           (type->kind == TK_KIND_ARRAY && type->element->kind == TK_KIND_INTEGER);
}

static void require_description(const device *all) {
    tk_test *t = all->reference.machine->t;
    const tk_role *data = role_of(all->writer, "val"), *offset = role_of(all->writer, "off");
    const char *text = all->writer->call.text;
    if (!is_raw(data->type))
        TK_SKIP_CHECK(t, "a device holds bytes, and $val is a '%s'; add 'val=bytes' to 'interface'",
                      data->type->name);
    tk_lengths lengths = lengths_of(all, all->writer);
    if (strstr(text, "$val.ptr") && !strstr(text, "$val.len") && !role_of(all->writer, "n") &&
        lengths.min != lengths.max)
        TK_SKIP_CHECK(t, "'%s' is given no length; add 'domain val len=N..N'", all->writer->name);
    if (!all->is_file && !(offset->domain && (offset->domain->max || offset->domain->oneof_count)) &&
        (!all->sizer || all->unit > 1))
        TK_SKIP_CHECK(t, "nothing says where the device ends; add 'domain off range=A..B'");
    const tk_domain *sectors = all->eraser ? role_of(all->eraser, "off")->domain : NULL;
    if (all->eraser && all->unit == 1 && !(sectors && sectors->align))
        TK_SKIP_CHECK(t, "nothing says how much '%s' erases at least; give it 'domain off align=N'",
                      all->eraser->name);
}

/* Where data comes in blocks and offsets are not said to, they are taken to number the blocks. */
size_t tk_device_unit(const tk_method *writer, bool is_file) {
    const tk_domain *offsets = role_of(writer, "off")->domain;
    tk_lengths lengths = tk_flow_lengths(writer);
    if (is_file || (offsets && offsets->align)) return 1;
    return lengths.min && lengths.min == lengths.max && lengths.step == 1 ? lengths.min : lengths.step;
}

/* A `size` that counts blocks where $off counts bytes is told by its being too small for any. */
static size_t end_of(const device *all) {
    const tk_role *role = role_of(all->writer, "off");
    tk_lengths offsets = tk_amounts_of(role, all->now.size), lengths = lengths_of(all, all->writer);
    size_t last = tk_least(offsets.max, PTRDIFF_MAX / 2 / all->unit) * all->unit,
           piece = offsets.step * all->unit;
    if (role->domain && role->domain->oneof_count && !role->domain->max) {
        last = 0;
        for (size_t i = 0, listed; i < role->domain->oneof_count; i++)
            if (tk_value_to_size(role->type, (const char *)role->domain->oneof + i * role->type->size,
                                 &listed) &&
                listed * all->unit > last)
                last = listed * all->unit;
    }
    size_t end = last + (lengths.min > piece ? lengths.min : piece);
    bool is_bounded = role->domain && role->domain->max;
    if (!all->sizer || (is_bounded && all->unit == 1 && piece > 1 && all->now.size == end / piece))
        return end;
    return all->now.size < end / all->unit ? all->now.size * all->unit : end;
}

/* The subject's answers are not judged here, since the search goes on to do that. */
static habits try_out(device *all) {
    TK_UNWITNESSED;
    tk_machine *machine = all->reference.machine;
    habits found = all->now = (habits){.size = all->sizer ? tk_amount_ask(machine, all->sizer) : 0};
    tk_lengths lengths = lengths_of(all, all->writer);
    size_t length = tk_lengths_fit(lengths, 2),
           offset = tk_amounts_of(role_of(all->writer, "off"), 0).min * all->unit;
    tk_inputs inputs = {0};
    if (all->is_file && !all->sizer && all->reader && tk_method_can_fail(all->reader)) {
        tk_span got;
        tk_flow_read(&all->flow, all->reader, all->writer, length,
                     at(all, all->reader, offset, length, inputs), &got);
        found.may_be_longer = got.length;
    }
    all->end = all->is_file ? SIZE_MAX : end_of(all);
    if (offset >= all->end || length > all->end - offset)
        TK_SKIP_CHECK(machine->t, "the device has no room for one write");
    tk_flow_spell(&all->flow, all->writer, length, &inputs);
    length = all->flow.data.len;
    if (prepare(all, offset, length))
        found.write_counts = tk_flow_echoes(
            all->writer, tk_machine_call(machine, all->writer, at(all, all->writer, offset, length, inputs)),
            length);
    tk_machine_renew(machine);
    tk_image_cut(&all->image, 0);
    all->flow.made = all->touched = 0;
    return found;
}

void tk_add_device_reference(tk_machine *machine) {
    static tk_source tried;
    static habits known;
    const tk_method *writer = tk_machine_find(machine, TK_VERB_WRITE, 0),
                    *eraser = tk_machine_find(machine, TK_VERB_ERASE, 0);
    const char *model = machine->interface->model;
    if (!writer) return;
    device *all = (device *)tk_machine_add(
        machine, sizeof *all, (tk_reference){NULL, weigh, step, audit, let_go, .survives_reopening = true});
    all->is_file = model ? strcmp(model, "file") == 0 : tk_machine_find(machine, TK_VERB_TRUNCATE, 0) != NULL;
    all->writer = writer;
    all->reader = tk_machine_find(machine, TK_VERB_READ, 0);
    all->eraser = all->is_file ? NULL : eraser;
    all->sizer = tk_machine_find(machine, TK_VERB_SIZE, 0);
    all->flow.machine = machine;
    all->image.arena = &machine->stream->arena;
    all->erased = TK_CELL_UNKNOWN;
    all->unit = tk_device_unit(writer, all->is_file);
    require_description(all);
    if (!tk_source_is_known(tried, machine)) known = try_out(all);
    tried = machine->trial->source;
    all->syncer = tk_machine_find(machine, TK_VERB_SYNC, 0);
    all->now = known;
    all->end = all->is_file ? SIZE_MAX : end_of(all);
    all->image.unknown_end = all->is_file && !known.may_be_longer ? known.size : SIZE_MAX;
}
