/* Plans the checks of an enum or of a group of error codes. */
#include "resolve/constants.h"

#include "support/diagnostic.h"
#include "support/words.h"

static GroupCheck *add(Group *group, const char *name, const char *skipped) {
    GroupCheck *check = NEW(GroupCheck, .name = name, .skipped = skipped, .at = group->at);
    PUSH(group->checks, check);
    return check;
}

/* The line that would give the group those of `keys` that it lacks; NULL if it has them all. */
static const char *lacking(const Group *group, const char *keys) {
    Names missing = {0};
    EACH (key, words_split(keys)) {
        const char *name = pool_span(key, strcspn(key, "="));
        bool is_format = same(name, "format") && group->routines[ROUTINE_FORMAT];
        if (!group_key(group, name) && !is_format) PUSH(missing, key);
    }
    if (!missing.count) return NULL;
    if (!group->declared)
        return pool_format("put '//testkit:%s %s' on it", group_generator(group), names_join(missing, " "));
    return pool_format("add '%s' to the '%s' directive", names_join(missing, " "), group_generator(group));
}

static void plan_enum(Group *group) {
    const Routine *string = group->routines[ROUTINE_STRING];
    add(group, "distinct", NULL);
    if (group_key(group, "count")) add(group, "count", NULL);
    add(group, "names", lacking(group, "string=FN"));
    if (!string || !string->table) add(group, "fallback", lacking(group, "string=FN fallback=\"...\""));
    add(group, "parse", lacking(group, "string=FN parse=FN"));
    add(group, "garbage", lacking(group, "string=FN parse=FN"));
    add(group, "marshal", lacking(group, "marshal=FN unmarshal=FN"));
    if (!group_has_flags(group)) return;
    add(group, "bits", NULL);
    add(group, "combinations", group_key(group, "marshal") ? NULL : lacking(group, "string=FN"));
}

static void add_on_errors(Group *group, const char *name, const char *keys) {
    const char *skipped = lacking(group, keys);
    if (!skipped) skipped = group->error->obstacle;
    if (!skipped && same(name, "unwrap") && !slots_carry(group->error->parts, CARGO_OTHER))
        skipped = "nothing gives an error its cause; add cause=FIELD, or wrap=FN with a parameter for it";
    add(group, name, skipped);
}

static void plan_sentinel(Group *group) {
    const Routine *message = group->routines[ROUTINE_MESSAGE];
    const char *no_message = lacking(group, "message=FN");
    if (!message && !no_message)
        no_message =
            "'message=' takes a whole error; name that function with 'format=', and with 'message=' one "
            "that takes a code";
    add(group, "distinct", NULL);
    if (group_key(group, "count")) add(group, "count", NULL);
    add(group, "ok", NULL);
    if (group->name_prefix) add(group, "name-prefix", NULL);
    add(group, "messages", no_message);
    const char *no_prefix = lacking(group, "message=FN prefix=\"...\"");
    add(group, "message-prefix", no_prefix || group->routines[ROUTINE_FORMAT] ? no_prefix : no_message);
    if (!message && !no_prefix && group->error && group->error->obstacle)
        group->checks.items[group->checks.count - 1]->skipped = group->error->obstacle;
    if (!message || !message->table) add(group, "unknown-code", no_message);
    if (group->neighbours.count)
        add(group, "no-overlap", NULL)->at =
            directives_find(group->directives, DIRECTIVE_SENTINEL_NO_OVERLAP_WITH)->at;
    if (!group->error) return;
    add_on_errors(group, "is", "is=FN");
    add_on_errors(group, "unwrap", "unwrap=FN");
    add_on_errors(group, "fields", "format=FN");
}

/* Where an enum has both directives, a `skip` may be meant for the other's checks. */
static bool may_be_others(const Group *group, const char *name) {
    bool is_enum = group->generator == DIRECTIVE_ENUM;
    return directives_find(group->directives, is_enum ? DIRECTIVE_SENTINEL : DIRECTIVE_ENUM) &&
           words_contain(is_enum ? "count ok name-prefix messages message-prefix unknown-code no-overlap is "
                                   "unwrap fields"
                                 : "count names fallback parse garbage marshal bits combinations",
                         name);
}

static void apply_skip(Group *group, const Directive *skip) {
    const Argument *name = skip->arguments.items[0];
    Names names = {0};
    EACH (check, group->checks) {
        PUSH(names, check->name);
        if (!same(check->name, name->text)) continue;
        check->skipped = pool_format("switched off: %s", argument_text(skip->arguments.items[1]));
        check->waived = true;
    }
    if (!names_contain(names, name->text) && !may_be_others(group, name->text))
        error_at(name->at, "'%s' has no check '%s' to skip%s", group->name, name->text,
                 nearest_hint(name->text, names));
}

void plan_group_checks(Group *group) {
    (group->generator == DIRECTIVE_ENUM ? plan_enum : plan_sentinel)(group);
    EACH (directive, group->directives)
        if (directive->id == DIRECTIVE_SKIP) apply_skip(group, directive);
}
