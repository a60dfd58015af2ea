/* Emits the functions that call the user's, for an enum or a group of error codes. */
#include "emit/constants.h"

#include "support/words.h"

static const char *const members[CARGO_DETAIL + 1] = {
    [CARGO_VALUE] = "value",       [CARGO_TEXT] = "text",     [CARGO_BUFFER] = "buffer",
    [CARGO_CAPACITY] = "capacity", [CARGO_LENGTH] = "length", [CARGO_NUMBER] = "number",
    [CARGO_STATUS] = "status",     [CARGO_ERROR] = "error",   [CARGO_OTHER] = "other",
};

static bool is_pointer(const CType *type) { return ctype_pointee(ctype_decayed(type)); }

/* The expression for an input. `details` counts those that are details. */
static const char *input_of(Slot slot, size_t *details) {
    if (slot.cargo == CARGO_DETAIL)
        return pool_format("tk_io->inputs[%zu].%s", (*details)++, slot_is_text(slot) ? "text" : "number");
    if (ctype_is(slot.type, CTYPE_RECORD))
        return pool_format("*(%s)tk_io->%s", ctype_spelling(ctype_pointer_to(slot.type)),
                           members[slot.cargo]);
    return pool_format("%stk_io->%s", is_pointer(slot.type) ? "(void *)" : "", members[slot.cargo]);
}

/* What goes before a result or an output, to store it. */
static const char *assignment_of(Slot slot) {
    const char *conversion = !is_pointer(slot.type)       ? ""
                             : slot.cargo == CARGO_STATUS ? "!!"
                             : slot.cargo == CARGO_TEXT   ? "(const char *)"
                                                          : "(const tk_user_error *)";
    return pool_format("tk_io->%s = %s", members[slot.cargo], conversion);
}

static void emit_call(Writer *writer, const Routine *routine) {
    Names arguments = {0};
    size_t details = 0;
    EACH (slot, routine->parameters) {
        const char *input = input_of(slot, &details);
        PUSH(arguments, slot.is_output ? pool_format("&tk_%s", members[slot.cargo]) : input);
        if (slot.is_output)
            emit(writer, "    %s = %s;\n",
                 ctype_declare(slot.type, pool_format("tk_%s", members[slot.cargo])), input);
    }
    emit_blame(writer, routine->named->at);
    emit(writer, "    %s%s(%s);\n", routine->result.cargo ? assignment_of(routine->result) : "",
         routine->named->text, names_join(arguments, ", "));
    emit_unblame(writer);
    EACH (slot, routine->parameters)
        if (slot.is_output) emit(writer, "    %stk_%s;\n", assignment_of(slot), members[slot.cargo]);
}

static void emit_lookup(Writer *writer, const Routine *routine) {
    const char *table = routine->named->text;
    emit(writer, "    if (tk_io->value >= 0");
    if (routine->table->length >= 0) emit(writer, " && tk_io->value < sizeof %s / sizeof *%s", table, table);
    emit(writer, ")\n        tk_io->text = %s[tk_io->value];\n", table);
}

static void emit_traits(Writer *writer, const Routine *routine) {
    static const Cargo noted[] = {CARGO_TEXT,   CARGO_BUFFER, CARGO_LENGTH,
                                  CARGO_NUMBER, CARGO_STATUS, CARGO_OTHER};
    for (size_t i = 0; i < G_N_ELEMENTS(noted); i++)
        if (routine_carries(routine, noted[i])) emit(writer, ", .has_%s = 1", members[noted[i]]);
    Slots slots = {0};
    EACH (slot, routine->parameters) PUSH(slots, slot);
    PUSH(slots, routine->result);
    const CType *value = NULL;
    bool is_binary = false, may_give_away = false;
    EACH (slot, slots) {
        if (slot.cargo == CARGO_VALUE) value = slot.type;
        if (slot.cargo == CARGO_STATUS && ctype_is(slot.type, CTYPE_BOOL))
            emit(writer, ", .status_is_bool = 1");
        is_binary |= (slot.cargo == CARGO_TEXT || slot.cargo == CARGO_BUFFER) && !slot_is_text(slot);
        may_give_away |= slot.cargo == CARGO_TEXT && !ctype_is_const(ctype_pointee(ctype_decayed(slot.type)));
    }
    if (value) emit(writer, ", .value_size = sizeof(%s)", ctype_spelling(value));
    emit(writer, "%s%s", is_binary ? ", .is_binary = 1" : "", may_give_away ? ", .may_give_away = 1" : "");
}

static const char *begin_thunk(Writer *writer, const Group *group, RoutineId id) {
    const char *thunk = writer_identifier(writer, "call", group->name, routine_keys[id]);
    emit(writer, "static void %s(tk_exchange *tk_io) {\n", thunk);
    return thunk;
}

static const char *end_thunk(Writer *writer, const Group *group, RoutineId id, const char *thunk,
                             const char *function) {
    const char *name = writer_identifier(writer, routine_keys[id], group->name, NULL);
    emit(writer, "}\n\nstatic const tk_routine %s = {\n    .name = %q, .call = %s", name, function, thunk);
    return name;
}

const char *emit_routine(Writer *writer, const Group *group, RoutineId id) {
    const Routine *routine = group->routines[id];
    const char *thunk = begin_thunk(writer, group, id);
    (routine->table ? emit_lookup : emit_call)(writer, routine);
    const char *name = end_thunk(writer, group, id, thunk, routine->named->text);
    emit_traits(writer, routine);
    emit(writer, "};\n\n");
    return name;
}

/* An initialiser, since fields may be const. */
const char *emit_error_maker(Writer *writer, const Group *group) {
    const char *thunk = begin_thunk(writer, group, ROUTINE_WRAP);
    Names copies = {0};
    size_t details = 0;
    emit(writer, "    %s = {\n", ctype_declare(group->error->type, "tk_made"));
    EACH (part, group->error->parts) {
        const char *input = input_of(part, &details);
        if (ctype_is(part.type, CTYPE_ARRAY))
            PUSH(copies, pool_format("    __builtin_strcpy((char *)tk_made.%s, %s);\n", part.name, input));
        else
            emit(writer, "        .%s = %s,\n", part.name, input);
    }
    emit(writer, "    };\n%s    tk_io->error = __builtin_memcpy(tk_io->buffer, &tk_made, sizeof tk_made);\n",
         names_join(copies, ""));
    const char *name = end_thunk(writer, group, ROUTINE_WRAP, thunk, ctype_spelling(group->error->type));
    emit(writer, "%s};\n\n", slots_carry(group->error->parts, CARGO_OTHER) ? ", .has_other = 1" : "");
    return name;
}
