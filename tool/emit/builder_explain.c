/* Shows what a builder makes of each member: its setters, what counts it, and its default. */
#include "emit/builder.h"

#include "support/words.h"

static void explain_list(GString *out, const BuilderList *list) {
    if (list->length)
        g_string_append_printf(out, "    length    %s%s\n", list->length->name,
                               list->is_untyped ? ", in bytes" : "");
    if (list->capacity) g_string_append_printf(out, "    capacity  %s\n", list->capacity->name);
}

static void explain_member(GString *out, Unit *unit, const BuilderMember *member) {
    g_string_append_printf(out, "  %s\n", member->path);
    if (member->list) explain_list(out, member->list);
    if (member->sizes) g_string_append_printf(out, "    resizes   %s\n", member->sizes->name);
    if (!member->list && member->field->value->kind == VALUE_POINTER && !member->field->value->hooks)
        g_string_append(out, "    borrows   what it points to\n");
    if (member->default_value)
        g_string_append_printf(out, "    default   %s\n", directive_word(member->default_value));
    if (member->defaults.name) g_string_append_printf(out, "    default   %s()\n", member->defaults.name);
    EACH (setter, member->setters)
        g_string_append_printf(out, "    setter    %s(builder, %s)\n", setter->name,
                               setter_declarations(setter_parameters(unit, member, setter)));
}

const GString *explain_builders(const Builders *builders) {
    GString *out = pool_text();
    EACH (builder, builders->builders) {
        g_string_append_printf(out, "%sbuilder %s of %s  (%s:%u)\n", out->len ? "\n" : "", builder->type,
                               builder->value->spelling, source_name(builder->at.file),
                               location_line(builder->at));
        if (builder->defaults.name)
            g_string_append_printf(out, "  defaults from %s(), and not from any directive\n",
                                   builder->defaults.name);
        EACH (member, builder->members)
            if (member->setters.count) explain_member(out, builders->unit, member);
    }
    return out;
}
