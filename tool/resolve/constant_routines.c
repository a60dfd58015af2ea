/* Reads the signatures of the functions that name, parse, marshal and match constants. */
#include "resolve/constants.h"

#include "resolve/steps.h"
#include "support/diagnostic.h"
#include "support/words.h"

const char *const routine_keys[ROUTINE_COUNT] = {"string", "parse",  "marshal", "unmarshal", "message",
                                                 "is",     "unwrap", "format",  "wrap"};

bool slots_carry(Slots slots, Cargo cargo) {
    EACH (slot, slots)
        if (slot.cargo == cargo) return true;
    return false;
}

bool routine_carries(const Routine *routine, Cargo cargo) {
    return routine->result.cargo == cargo || slots_carry(routine->parameters, cargo);
}

bool slot_is_text(Slot slot) {
    const CType *pointee = ctype_pointee(ctype_decayed(slot.type));
    return pointee && ctype_is_char(pointee);
}

/* The reading of one signature. */
typedef struct {
    const Group *group;
    RoutineId id;
    Routine *routine;
    const CType *error; /* the struct, once a signature has shown it */
} Reading;

static bool has(const Reading *reading, Cargo cargo) {
    return slots_carry(reading->routine->parameters, cargo);
}

static Cargo previous(const Reading *reading) {
    Slots slots = reading->routine->parameters;
    return slots.count ? slots.items[slots.count - 1].cargo : CARGO_NONE;
}

static bool points_to_bytes(const CType *type) {
    return ctype_pointee(type) && ctype_is_byte(ctype_pointee(type));
}

static const CType *writable_integer(const CType *type) {
    const CType *pointee = ctype_pointee(type);
    return pointee && ctype_is_integral(pointee) && !ctype_is_const(pointee) ? pointee : NULL;
}

static bool is_own_enum(const Group *group, const CType *type) {
    return group->enumeration && ctype_alike(type, group->enumeration);
}

/* Any integer may carry a constant, but another enum may not. */
static bool holds_constant(const Group *group, const CType *type) {
    return ctype_is(type, CTYPE_INTEGER) || is_own_enum(group, type);
}

static bool is_error(Reading *reading, const CType *type) {
    if (ctype_pointee(type)) type = ctype_pointee(type);
    if (!ctype_is(type, CTYPE_RECORD)) return false;
    if (!reading->error) reading->error = type;
    return ctype_alike(type, reading->error);
}

static size_t count_parameters(const CType *function, bool (*matches)(const CType *)) {
    size_t count = 0;
    EACH (type, function->parameters) count += matches(ctype_decayed(type));
    return count;
}

/* A parameter of a function that makes text, bytes or a number of a constant or an error. */
static Slot writer_slot(Reading *reading, const CType *type, const CType *function) {
    bool formats = reading->id == ROUTINE_FORMAT, marshals = reading->id == ROUTINE_MARSHAL;
    const CType *pointee = ctype_pointee(type), *integer = writable_integer(type);
    if (formats && !has(reading, CARGO_ERROR) && is_error(reading, type))
        return (Slot){.cargo = CARGO_ERROR, .type = type};
    if (ctype_is_integral(type)) {
        bool has_source = formats || has(reading, CARGO_VALUE);
        bool is_size = ctype_has_typedef(type, "size_t") || count_parameters(function, ctype_is_integral) > 1;
        if (previous(reading) == CARGO_BUFFER && ctype_is(type, CTYPE_INTEGER) && (has_source || is_size))
            return (Slot){.cargo = CARGO_CAPACITY, .type = type};
        return (Slot){.cargo = !has_source && holds_constant(reading->group, type) ? CARGO_VALUE : CARGO_NONE,
                      .type = type};
    }
    if (points_to_bytes(type) && !ctype_is_const(pointee) && !has(reading, CARGO_BUFFER))
        return (Slot){.cargo = CARGO_BUFFER, .type = type};
    if (pointee && points_to_bytes(pointee) && !ctype_is_const(pointee) && !has(reading, CARGO_TEXT))
        return (Slot){.cargo = CARGO_TEXT, .type = pointee, .is_output = true};
    bool has_bytes =
        has(reading, CARGO_BUFFER) || has(reading, CARGO_TEXT) || points_to_bytes(function->target);
    Cargo cargo = has_bytes ? CARGO_LENGTH : marshals ? CARGO_NUMBER : CARGO_NONE;
    return (Slot){
        .cargo = integer && !has(reading, cargo) ? cargo : CARGO_NONE, .type = integer, .is_output = true};
}

static bool read_writer_result(Reading *reading, const CType *type) {
    bool has_output = has(reading, CARGO_BUFFER) || has(reading, CARGO_TEXT) || has(reading, CARGO_NUMBER);
    Slot *result = &reading->routine->result;
    if (points_to_bytes(type) && !has(reading, CARGO_TEXT))
        result->cargo = CARGO_TEXT;
    else if (ctype_is_integral(type) && (has_output || reading->id == ROUTINE_MARSHAL))
        result->cargo = has_output ? CARGO_STATUS : CARGO_NUMBER;
    else if (!has_output || !ctype_is(type, CTYPE_VOID))
        return false;
    return has(reading, reading->id == ROUTINE_FORMAT ? CARGO_ERROR : CARGO_VALUE);
}

/* A parameter of a function that makes a constant of text, bytes or a number. */
static Slot reader_slot(const Reading *reading, const CType *type, const CType *function) {
    const Group *group = reading->group;
    const Routine *marshal = reading->id == ROUTINE_UNMARSHAL ? group->routines[ROUTINE_MARSHAL] : NULL;
    Cargo source = marshal && routine_carries(marshal, CARGO_NUMBER) ? CARGO_NUMBER : CARGO_TEXT;
    const CType *integer = writable_integer(type);
    bool returns_enum = is_own_enum(group, function->target);
    if (!has(reading, source) && (source == CARGO_TEXT ? points_to_bytes(type) : ctype_is_integral(type)))
        return (Slot){.cargo = source, .type = type};
    if (previous(reading) == CARGO_TEXT && ctype_is(type, CTYPE_INTEGER))
        return (Slot){.cargo = CARGO_LENGTH, .type = type};
    if (!has(reading, CARGO_VALUE) && returns_enum && is_own_enum(group, type))
        return (Slot){.cargo = CARGO_VALUE, .type = type}; /* what to return for text that is no name */
    if (!integer) return (Slot){.cargo = CARGO_NONE};
    bool is_value = is_own_enum(group, integer) || (!returns_enum && holds_constant(group, integer));
    Cargo cargo = is_value ? CARGO_VALUE : CARGO_STATUS;
    return (Slot){.cargo = has(reading, cargo) ? CARGO_NONE : cargo, .type = integer, .is_output = true};
}

static bool read_reader_result(Reading *reading, const CType *type) {
    bool has_output = false;
    EACH (slot, reading->routine->parameters) has_output |= slot.cargo == CARGO_VALUE && slot.is_output;
    Slot *result = &reading->routine->result;
    if (!has_output && holds_constant(reading->group, type))
        result->cargo = CARGO_VALUE;
    else if (has_output && !has(reading, CARGO_STATUS) && (ctype_is_integral(type) || ctype_pointee(type)))
        result->cargo = CARGO_STATUS;
    else if (!has_output || !ctype_is(type, CTYPE_VOID))
        return false;
    return has(reading, CARGO_TEXT) || has(reading, CARGO_NUMBER);
}

/* A parameter of `is`, `unwrap` or `wrap`. */
static Slot error_slot(Reading *reading, const CType *type, const CType *function) {
    bool wraps = reading->id == ROUTINE_WRAP, has_own_enum = false;
    if (is_error(reading, type)) {
        Cargo cargo = wraps || has(reading, CARGO_ERROR) ? CARGO_OTHER : CARGO_ERROR;
        return (Slot){.cargo = has(reading, cargo) || (wraps && !ctype_pointee(type)) ? CARGO_NONE : cargo,
                      .type = type};
    }
    EACH (other, function->parameters) has_own_enum |= is_own_enum(reading->group, other);
    if (!has(reading, CARGO_VALUE) && (has_own_enum ? is_own_enum : holds_constant)(reading->group, type))
        return (Slot){.cargo = CARGO_VALUE, .type = type};
    Slot detail = {.cargo = CARGO_DETAIL, .type = type};
    return wraps && (slot_is_text(detail) || ctype_is_integral(type)) ? detail : (Slot){.cargo = CARGO_NONE};
}

static bool read_error_result(Reading *reading, const CType *type) {
    size_t count = reading->routine->parameters.count;
    reading->routine->result.cargo = reading->id == ROUTINE_IS       ? CARGO_STATUS
                                     : reading->id == ROUTINE_UNWRAP ? CARGO_OTHER
                                                                     : CARGO_ERROR;
    if (reading->id == ROUTINE_IS) return ctype_is_integral(type) && count == 2 && has(reading, CARGO_ERROR);
    if (!ctype_pointee(type) || !is_error(reading, type)) return false;
    return reading->id == ROUTINE_WRAP ? has(reading, CARGO_VALUE) : count == 1 && has(reading, CARGO_ERROR);
}

static bool read_signature(Reading *reading, Declaration *declaration) {
    const CType *function = ctype_function(declaration_type(declaration));
    RoutineId id = reading->id;
    bool reads = id == ROUTINE_PARSE || id == ROUTINE_UNMARSHAL,
         on_errors = id == ROUTINE_IS || id == ROUTINE_UNWRAP || id == ROUTINE_WRAP;
    Names names = declaration_parameter_names(declaration);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const CType *type = ctype_decayed(function->parameters.items[i]);
        Slot slot = reads       ? reader_slot(reading, type, function)
                    : on_errors ? error_slot(reading, type, function)
                                : writer_slot(reading, type, function);
        if (!slot.cargo) return false;
        slot.name = *names.items[i] ? names.items[i] : pool_format("arg%zu", i + 1);
        PUSH(reading->routine->parameters, slot);
    }
    reading->routine->result.type = function->target;
    return (reads       ? read_reader_result
            : on_errors ? read_error_result
                        : read_writer_result)(reading, function->target);
}

static void report_signature(const Reading *reading, Declaration *declaration) {
    static const char *const names = "'const char *f(E)' or 'int f(E, char *buffer, size_t size)'";
    static const char *const forms[ROUTINE_COUNT] = {
        [ROUTINE_PARSE] = "'bool f(const char *text, E *out)' or 'E f(const char *text, size_t length)'",
        [ROUTINE_MARSHAL] = "'uint8_t f(E)' or 'int f(E, uint8_t *buffer, size_t size, size_t *length)'",
        [ROUTINE_UNMARSHAL] = "'bool f(X, E *out)' or 'E f(X)', where X is what 'marshal=' makes",
        [ROUTINE_IS] = "'bool f(const Error *, E)' or 'bool f(const Error *, const Error *target)'",
        [ROUTINE_UNWRAP] = "'const Error *f(const Error *)'",
        [ROUTINE_FORMAT] = "'char *f(const Error *)' or 'int f(const Error *, char *buffer, size_t size)'",
        [ROUTINE_WRAP] = "'Error *f(Error *cause, E, const char *text)'",
    };
    const Argument *named = reading->routine->named;
    error_at(named->at, "the signature of '%s' is not understood: it is '%s', and '%s=' needs one like %s",
             named->text, ctype_declare(declaration_type(declaration), named->text), named->key,
             forms[reading->id] ? forms[reading->id] : names);
    note_at(NOWHERE,
            "E is the constants' type or an integer; a static inline function can adapt any other form");
}

static bool read_table(Reading *reading, const CType *type) {
    const Argument *fallback = group_key(reading->group, "fallback");
    if ((reading->id != ROUTINE_STRING && reading->id != ROUTINE_MESSAGE) || !ctype_is(type, CTYPE_ARRAY) ||
        !slot_is_text((Slot){.type = ctype_resolve(type)->target}))
        return false;
    if (fallback)
        error_at(fallback->key_at, "'%s' is a table, which has no fallback", reading->routine->named->text);
    if (group_has_flags(reading->group))
        error_at(reading->routine->named->at, "nothing says how flags index the table '%s'; name a function",
                 reading->routine->named->text);
    reading->routine->table = ctype_resolve(type);
    reading->routine->result = (Slot){.cargo = CARGO_TEXT, .type = reading->routine->table->target};
    return true;
}

static const Routine *read_routine(Unit *unit, Reading *reading, const Argument *named) {
    Declaration *found = unit_find(unit, named->text);
    bool has_value = found && (found->kind == DECLARATION_FUNCTION || found->kind == DECLARATION_VARIABLE);
    reading->routine = NEW(Routine, .named = named);
    if (has_value) {
        const CType *type = declaration_type(found);
        if (ctype_function(type) ? read_signature(reading, found) : read_table(reading, type))
            return reading->routine;
        report_signature(reading, found);
    } else if (found) {
        error_at(named->at, "'%s=' needs a function, not the %s '%s'", named->key,
                 declaration_kind_name(found), named->text);
    } else if (unit_find_macro(unit, named->text)) {
        error_at(named->at, "'%s' is a macro, which has no signature; call it from a static inline function",
                 named->text);
    } else {
        error_at(named->at, "no function '%s' is declared%s", named->text,
                 slip_hint(named->text, unit_names(unit, 1U << DECLARATION_FUNCTION)));
    }
    return NULL;
}

/* `message=` may name the function that formats a whole error. */
static bool takes_struct(Unit *unit, const Argument *named) {
    Declaration *found = unit_find(unit, named->text);
    if (!found || found->kind != DECLARATION_FUNCTION) return false;
    EACH (type, ctype_function(declaration_type(found))->parameters)
        if (record_behind(type)) return true;
    return false;
}

void resolve_routines(Header *header, Group *group) {
    bool on_struct = group->target && group->target->kind == DECLARATION_STRUCT;
    Reading reading = {group, .error = on_struct ? declaration_type(group->target) : NULL};
    bool understood = true;
    for (RoutineId id = 0; id < ROUTINE_COUNT; id++) {
        const Argument *named = group_key(group, routine_keys[id]);
        if (!named || (id == ROUTINE_UNMARSHAL && !group->routines[ROUTINE_MARSHAL])) continue;
        bool formats =
            id == ROUTINE_MESSAGE && !group_key(group, "format") && takes_struct(header->unit, named);
        reading.id = formats ? ROUTINE_FORMAT : id;
        group->routines[reading.id] = read_routine(header->unit, &reading, named);
        understood &= group->routines[reading.id] != NULL;
    }
    if (understood) resolve_error_struct(group, reading.error);
}
