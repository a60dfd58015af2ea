/* The report of what was understood of enums and of groups of error codes. */
#include "emit/constants.h"

#include "support/words.h"

static void line(GString *out, const char *label, const char *text) {
    g_string_append_printf(out, "  %-9s %s\n", label, text);
}

static void explain_constants(GString *out, const Group *group) {
    static const char *const labels[] = {"values", "unknown", "ok",     "aliases", "combined",
                                         "count",  "limits",  "limits", "except"};
    for (size_t role = 0; role < G_N_ELEMENTS(labels); role++) {
        Names names = {0};
        EACH (constant, group->constants)
            if (constant->role == role)
                PUSH(names, pool_format("%s%s", constant->declaration->name,
                                        constant->is_inferred ? " (inferred)" : ""));
        if (names.count) line(out, labels[role], names_join(names, ", "));
    }
    if (group->name_prefix)
        line(out, "names",
             pool_format("%s%s", group->name_prefix, group_key(group, "names") ? "" : " (inferred)"));
}

static const char *slot_text(Slot slot) {
    static const char *const cargoes[] = {"nothing", "value",  "text",   "buffer", "capacity",
                                          "length",  "number", "status", "error",  "other error"};
    return slot.cargo == CARGO_DETAIL ? slot.name
                                      : pool_format("%s%s", slot.is_output ? "&" : "", cargoes[slot.cargo]);
}

static void explain_routine(GString *out, const Routine *routine, RoutineId id) {
    Names parameters = {0};
    EACH (slot, routine->parameters) PUSH(parameters, slot_text(slot));
    line(out, routine_keys[id],
         routine->table ? pool_format("%s[value] gives text", routine->named->text)
                        : pool_format("%s(%s) gives %s", routine->named->text, names_join(parameters, ", "),
                                      slot_text(routine->result)));
}

static void explain_error(GString *out, const ErrorStruct *error) {
    Names parts = {0};
    EACH (part, error->parts)
        PUSH(parts, pool_format("%s%s", part.name,
                                part.cargo == CARGO_VALUE                 ? " (the code)"
                                : part.cargo == CARGO_OTHER               ? " (the cause)"
                                : names_contain(error->hidden, part.name) ? " (hidden)"
                                                                          : ""));
    line(out, "error",
         pool_format("%s%s%s", ctype_spelling(error->type), parts.count ? ", made of " : "",
                     names_join(parts, ", ")));
}

const char *explain_groups(GroupList groups) {
    GString *out = pool_text();
    EACH (group, groups) {
        g_string_append_printf(out, "%s%s %s  (%s:%u)\n", out->len ? "\n" : "", group_generator(group),
                               group->name, source_name(group->at.file), location_line(group->at));
        explain_constants(out, group);
        for (RoutineId id = 0; id < ROUTINE_COUNT; id++)
            if (group->routines[id]) explain_routine(out, group->routines[id], id);
        if (group->error) explain_error(out, group->error);
        EACH (neighbour, group->neighbours)
            line(out, "avoids",
                 pool_format("%s: %s", argument_text(neighbour->named), names_join(neighbour->codes, ", ")));
        EACH (check, group->checks)
            line(out, check->skipped ? "skips" : "runs",
                 check->skipped ? pool_format("%s: %s", check->name, check->skipped) : check->name);
    }
    return out->str;
}
