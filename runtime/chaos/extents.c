/* An extent is unknown from just before a call that changes it until that has been acknowledged, since a torn
 * write may leave anything. */
#include "chaos/extents.h"

#include "chaos/promises.h"
#include "model/amounts.h"
#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

/* The usual length makes neighbours share a sector. */
enum {
    USUAL_LENGTH = 600,
    USUAL_FILE = 1 << 14,
    SAFE_FILE = 64,
    TRUNCATE_ODDS = 6,
    SYNC_ODDS = 2,
    LETTERS = 26
};

struct tk_scribe {
    tk_instance *instance;
    tk_extent_promises *promises;
    const tk_method *writer, *reader, *eraser, *truncater, *sizer;
    size_t unit;                  /* the bytes that $off and $n count in */
    size_t first, stride, length; /* of the extents, in bytes */
    size_t count;
    bool needs_sync;
};

static const tk_role *role_of(const tk_method *method, const char *name) {
    return tk_callable_role(&method->call, name);
}

static size_t offset_of(const tk_scribe *scribe, size_t extent) {
    return scribe->first + extent * scribe->stride;
}

static unsigned char byte_of(unsigned version, size_t at) {
    return (unsigned char)('a' + (version + at + at / LETTERS) % LETTERS);
}

static tk_outcome call_at(tk_scribe *scribe, const tk_method *method, size_t offset, size_t length,
                          tk_inputs inputs) {
    tk_arena *arena = &scribe->instance->arena;
    const void **all = tk_arena_alloc(arena, method->call.role_count * sizeof *all, 0);
    const struct {
        const tk_role *role;
        size_t bytes;
    } amounts[] = {{role_of(method, "off"), offset}, {role_of(method, "n"), length}};
    for (size_t i = 0; i < TK_COUNT(amounts); i++) {
        if (!amounts[i].role) continue;
        void *value = tk_value_new(amounts[i].role->type, arena);
        tk_integer_store(amounts[i].role->type, amounts[i].bytes / scribe->unit, value);
        all[amounts[i].role - method->call.roles] = value;
    }
    inputs.all = all;
    return tk_instance_call(scribe->instance, method, inputs);
}

static bool ask_size(tk_scribe *scribe, size_t *size) {
    tk_outcome got = tk_instance_call(scribe->instance, scribe->sizer, (tk_inputs){0});
    return got.value && tk_value_to_size(got.type, got.value, size);
}

/* How many bytes it has taken. */
static size_t write_extent(tk_scribe *scribe, size_t extent, unsigned version) {
    size_t offset = offset_of(scribe, extent), taken = 0;
    if (scribe->eraser &&
        call_at(scribe, scribe->eraser, offset, scribe->stride, (tk_inputs){0}).status != TK_STATUS_OK)
        return 0;
    unsigned char *bytes = tk_arena_alloc(&scribe->instance->arena, scribe->length, 0);
    for (size_t i = 0; i < scribe->length; i++) bytes[i] = byte_of(version, i);
    tk_bytes data = {bytes, scribe->length, scribe->length};
    bool is_bytes = role_of(scribe->writer, "val")->type->kind == TK_KIND_BYTES;
    tk_outcome outcome = call_at(scribe, scribe->writer, offset, scribe->length,
                                 (tk_inputs){.value = is_bytes ? (const void *)&data : bytes});
    if (!scribe->promises->write_counts) return outcome.status == TK_STATUS_OK ? scribe->length : 0;
    tk_flow_number(scribe->writer, outcome, &taken);
    return tk_least(taken, scribe->length);
}

/* A reader may give fewer bytes than it is asked for. */
static tk_span read_extent(tk_scribe *scribe, size_t extent, size_t length, tk_outcome *outcome) {
    const tk_role *out = role_of(scribe->reader, "out");
    const tk_domain *domain = role_of(scribe->writer, "val")->domain;
    *outcome = call_at(scribe, scribe->reader, offset_of(scribe, extent), length,
                       (tk_inputs){.has_capacity = out->passing == TK_PASS_BUFFER,
                                   .capacity = length,
                                   .alignment = domain ? domain->align & -domain->align : 0});
    if (outcome->status != TK_STATUS_OK || !outcome->value) return (tk_span){"", 0};
    tk_span got = out->type->kind == TK_KIND_BYTES ? tk_span_load(out->type, outcome->value)
                                                   : (tk_span){outcome->value, out->type->size};
    got.length = tk_least(got.length, length);
    return got;
}

static size_t first_difference(tk_span got, unsigned version) {
    size_t at = 0;
    while (at < got.length && (unsigned char)got.start[at] == byte_of(version, at)) at++;
    return at;
}

static bool reads_back(tk_scribe *scribe, size_t length, unsigned version) {
    tk_outcome outcome;
    tk_span got = read_extent(scribe, 0, length, &outcome);
    return got.length && first_difference(got, version) == got.length;
}

static bool allows(const tk_scribe *scribe, const tk_method *method, const char *name, size_t bytes) {
    const tk_role *role = role_of(method, name);
    if (!role) return true;
    tk_lengths allowed = tk_amounts_of(role, SIZE_MAX);
    size_t amount = bytes / scribe->unit;
    return bytes % scribe->unit == 0 && amount >= allowed.min && amount <= allowed.max &&
           amount % allowed.step == 0;
}

static bool is_readable(const tk_scribe *scribe, size_t length) {
    return tk_lengths_fit(tk_flow_lengths(scribe->writer), length) == length &&
           allows(scribe, scribe->reader, "n", length);
}

/* No directive says whether a result counts bytes. One that may is taken to, which promises less. */
static void try_out(tk_scribe *scribe) {
    tk_extent_promises *promises = scribe->promises;
    promises->now.longest = promises->sure.longest = SIZE_MAX;
    promises->write_counts = true;
    size_t taken = write_extent(scribe, 0, ++promises->versions);
    promises->write_counts =
        taken && is_readable(scribe, taken) && (taken > 1 || scribe->writer->call.status_assumed);
    if (!reads_back(scribe, promises->write_counts ? taken : scribe->length, promises->versions))
        TK_SKIP_CHECK(scribe->instance->t, "'%s' does not give what '%s' has just been given",
                      scribe->reader->name, scribe->writer->name);
}

static bool is_ours_to_choose(const tk_scribe *scribe, const tk_method *method) {
    for (const tk_role *role = method->call.roles; role < method->call.roles + method->call.role_count;
         role++)
        if ((role == role_of(method, "off") || role == role_of(method, "n") ||
             role == role_of(method, "val")) &&
            ((role->domain && role->domain->oneof_count) || tk_is_sampled(scribe->instance, method, role)))
            return false;
    return !method->in_transaction;
}

/* In bytes, or zero if nothing tells. A `size` may count blocks, so this may be short of it. */
static size_t end_of(tk_scribe *scribe, bool is_file, size_t capacity) {
    const tk_role *role = role_of(scribe->writer, "off");
    tk_lengths offsets = tk_amounts_of(role, USUAL_FILE);
    size_t end = tk_least(offsets.max, PTRDIFF_MAX / 2 / scribe->unit) + offsets.step, size = 0;
    if (is_file && capacity) return tk_least(end, capacity);
    if (is_file) return role->domain || tk_method_can_fail(scribe->writer) ? end : tk_least(end, SAFE_FILE);
    if (!(role->domain && role->domain->max) && (!scribe->sizer || scribe->unit > 1)) return 0;
    if (scribe->sizer && ask_size(scribe, &size)) end = tk_least(end, size);
    return end * scribe->unit;
}

/* On flash, an extent has a sector to itself. */
static void lay_out(tk_scribe *scribe, size_t end) {
    tk_lengths offsets = tk_amounts_of(role_of(scribe->writer, "off"), USUAL_FILE);
    size_t step = offsets.step * scribe->unit, wanted = USUAL_LENGTH;
    if (scribe->eraser) {
        const tk_role *role = role_of(scribe->eraser, "off");
        if (scribe->unit == 1 && !(role->domain && role->domain->align)) return;
        wanted = step = tk_amounts_of(role, 0).step * scribe->unit;
    }
    scribe->first = (offsets.min * scribe->unit + step - 1) / step * step;
    if (scribe->first >= end) return;
    wanted = tk_least(wanted, (end - scribe->first) / TK_PROMISED_EXTENTS);
    scribe->length = tk_lengths_fit(tk_flow_lengths(scribe->writer), wanted ? wanted : 1);
    scribe->stride = (scribe->length + step - 1) / step * step;
    if (!scribe->length || !allows(scribe, scribe->reader, "n", scribe->length)) return;
    if (scribe->eraser && (role_of(scribe->eraser, "n") ? !allows(scribe, scribe->eraser, "n", scribe->stride)
                                                        : scribe->stride != step))
        return;
    for (; scribe->count < TK_PROMISED_EXTENTS; scribe->count++) {
        size_t offset = offset_of(scribe, scribe->count);
        if (offset + scribe->stride > end || !allows(scribe, scribe->writer, "off", offset) ||
            !allows(scribe, scribe->reader, "off", offset) ||
            (scribe->eraser && !allows(scribe, scribe->eraser, "off", offset)))
            return;
    }
}

static bool is_sync(const tk_method *method) { return method->verb == TK_VERB_SYNC || method->flushes; }

static bool takes_any_data(const tk_method *writer) {
    const tk_role *data = role_of(writer, "val");
    const tk_type *type = data->type->kind == TK_KIND_ARRAY ? data->type->element : data->type;
    if (data->type->kind != TK_KIND_BYTES) return type->kind == TK_KIND_INTEGER && !data->domain;
    tk_lengths lengths = tk_flow_lengths(writer);
    const char *text = writer->call.text;
    return lengths.min == lengths.max || !strstr(text, "$val.ptr") || strstr(text, "$val.len") ||
           role_of(writer, "n");
}

tk_scribe *tk_scribe_new(tk_instance *instance, size_t capacity, tk_extent_promises *promises) {
    const tk_interface *interface = instance->source.interface;
    tk_scribe made = {instance,
                      promises,
                      .writer = tk_instance_find(instance, TK_VERB_WRITE, 0),
                      .reader = tk_instance_find(instance, TK_VERB_READ, 0),
                      .truncater = tk_instance_find(instance, TK_VERB_TRUNCATE, 0),
                      .sizer = tk_instance_find(instance, TK_VERB_SIZE, 0)};
    if (!made.writer || !made.reader) return NULL;
    bool is_file = interface->model ? strcmp(interface->model, "file") == 0 : made.truncater != NULL;
    if (!is_file) made.eraser = tk_instance_find(instance, TK_VERB_ERASE, 0);
    if (!is_file || (made.truncater && !is_ours_to_choose(&made, made.truncater))) made.truncater = NULL;
    made.unit = tk_device_unit(made.writer, is_file);
    for (size_t i = 0; i < interface->method_count; i++) made.needs_sync |= is_sync(&interface->methods[i]);
    if (takes_any_data(made.writer) && is_ours_to_choose(&made, made.writer) &&
        is_ours_to_choose(&made, made.reader) && (!made.eraser || is_ours_to_choose(&made, made.eraser)))
        lay_out(&made, end_of(&made, is_file, capacity));
    if (!made.count)
        TK_SKIP_CHECK(instance->t,
                      "it needs ranges for $off and for the length of $val, and to choose the bytes");
    tk_scribe *scribe = tk_alloc(instance->t, sizeof *scribe);
    *scribe = made;
    if (!promises->versions) try_out(scribe);
    return scribe;
}

static bool overwrite(tk_scribe *scribe, size_t extent) {
    tk_extent_promises *promises = scribe->promises;
    size_t end = offset_of(scribe, extent) + scribe->length;
    promises->sure.extents[extent].length = promises->now.extents[extent].length = 0;
    if (promises->now.longest < end) promises->now.longest = end;
    if (promises->sure.longest < end) promises->sure.longest = end;
    promises->now.extents[extent].version = ++promises->versions;
    size_t taken = write_extent(scribe, extent, promises->versions);
    if (is_readable(scribe, taken)) promises->now.extents[extent].length = taken;
    return taken;
}

static bool cut_before(tk_scribe *scribe, size_t extent) {
    tk_extent_promises *promises = scribe->promises;
    for (size_t i = extent; i < scribe->count; i++)
        promises->sure.extents[i].length = promises->now.extents[i].length = 0;
    size_t size = offset_of(scribe, extent);
    if (call_at(scribe, scribe->truncater, 0, size, (tk_inputs){0}).status != TK_STATUS_OK) return false;
    promises->now.longest = size;
    return true;
}

static bool synchronise(tk_scribe *scribe) {
    const tk_interface *interface = scribe->instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (is_sync(method) &&
            (!tk_instance_offers(scribe->instance, method) ||
             tk_instance_call(scribe->instance, method, (tk_inputs){0}).status != TK_STATUS_OK))
            return false;
    scribe->promises->sure = scribe->promises->now;
    return true;
}

bool tk_scribe_work(tk_scribe *scribe) {
    size_t extent = (size_t)tk_draw_below(scribe->count);
    bool cuts = scribe->truncater && scribe->promises->now.extents[extent].length &&
                allows(scribe, scribe->truncater, "n", offset_of(scribe, extent)) &&
                tk_draw_below(TRUNCATE_ODDS) == TRUNCATE_ODDS - 1;
    if (!(cuts ? cut_before(scribe, extent) : overwrite(scribe, extent))) return false;
    return (scribe->needs_sync && tk_draw_below(SYNC_ODDS)) || synchronise(scribe);
}

void tk_scribe_audit(tk_scribe *scribe, const char *after) {
    tk_test *t = scribe->instance->t;
    const tk_extents *sure = &scribe->promises->sure;
    for (size_t i = 0; i < scribe->count; i++) {
        if (!sure->extents[i].length) continue;
        tk_outcome outcome;
        tk_span got = read_extent(scribe, i, sure->extents[i].length, &outcome);
        size_t at = first_difference(got, sure->extents[i].version);
        if (!got.length)
            TK_FAIL_CHECK(t, "%s gave %s %s, want what was written at byte %zu", scribe->reader->name,
                          tk_outcome_text(scribe->reader, outcome), after, offset_of(scribe, i));
        if (at < got.length)
            TK_FAIL_CHECK(t, "%s gave 0x%02x for byte %zu %s, want 0x%02x", scribe->reader->name,
                          (unsigned char)got.start[at], offset_of(scribe, i) + at, after,
                          byte_of(sure->extents[i].version, at));
    }
    size_t size = 0;
    if (scribe->sizer && sure->longest != SIZE_MAX && ask_size(scribe, &size) && size > sure->longest)
        TK_FAIL_CHECK(t, "%s gave %zu %s, want at most %zu", scribe->sizer->name, size, after, sure->longest);
    scribe->promises->now = *sure;
}
