/* The validator that gives each skip an owner and an end. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/annotations.h"
#include "validate/remarks.h"
#include "validate/test_cases.h"

#define TEMPORARY "\\b(TODO|FIXME|XXX|WIP|(?i)flaky|for now|temporarily|not yet|expires:? +\\d+)\\b"

/* The first group of the first match, or NULL. */
static const char *match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? pool_take(g_match_info_fetch(found, 1)) : NULL;
}

/* The reason, the skip's own line, and the comments above it. */
static const char *account_of(Spot at, const char *reason) {
    const GString *text = file_text(at.path);
    Names remarks = remarks_of(text_lines(text ? text->str : ""), at.line);
    return pool_format("%s\n%s", reason ? reason : "", names_join(remarks, "\n"));
}

static void judge(Spot at, const char *reason) {
    const char *text = account_of(at, reason);
    const char *owner = match("\\bTODO\\(\\s*([^()\\s][^()\\n]*)\\)", text),
               *date = match("\\bexpires:? +(\\d{4}-\\d\\d-\\d\\d)\\b", text);
    if (!owner || !date) {
        finding_at(at, "this skip needs %s%s%s", owner ? "" : "'TODO(owner)'", owner || date ? "" : " and ",
                   date ? "" : "'expires YYYY-MM-DD'");
        return;
    }
    g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(pool_format("%sT00:00:00Z", date), NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    if (!day)
        finding_at(at, "this skip expires on %s, which is no date", date);
    else if (g_date_time_difference(now, day) >= G_TIME_SPAN_DAY)
        finding_at(at, "this skip of %s expired on %s", owner, date);
}

/* To switch a generated check off may state a lasting fact about a subject. */
static size_t judge_if_temporary(Spot at, const char *reason) {
    if (!reason || !match(TEMPORARY, reason)) return 0;
    judge(at, reason);
    return 1;
}

static size_t judge_calls(const Symbol *symbol) {
    size_t count = 0;
    EACH (mention, symbol->mentions) {
        if (!mention.is_call || !is_skip(mention.name)) continue;
        Names texts = {0};
        EACH (argument, mention.arguments)
            if (argument.text) PUSH(texts, argument.text);
        judge(mention.at, names_join(texts, " "));
        count++;
    }
    return count;
}

/* What reports for tk_run only passes on a tk_skip, which is judged where it stands. */
static GHashTable *reporters_in(const Facts *facts) {
    GHashTable *keys = pool_names();
    EACH (symbol, facts->symbols)
        EACH (mention, symbol->mentions) {
            Constants given = mention.arguments;
            if (same(mention.name, "tk_run_at") && given.count && given.items[given.count - 1].key)
                g_hash_table_add(keys, (gpointer)given.items[given.count - 1].key);
        }
    return keys;
}

size_t validate_skip_expiry(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    size_t count = 0;
    GHashTable *reporters = reporters_in(facts);
    EACH (symbol, facts->symbols)
        if (symbol->file->is_test && !g_hash_table_contains(reporters, symbol->key))
            count += judge_calls(symbol);
    EACH (entry, facts->registrations) {
        if (registration_field(&entry, "disabled").number) {
            judge(entry.at, registration_field(&entry, "description").text);
            count++;
        }
        count += judge_if_temporary(entry.at, registration_field(&entry, "detail").text);
    }
    EACH (directive, project_directives(project))
        if (directive->id == DIRECTIVE_SKIP)
            count += judge_if_temporary(directive_spot(directive), directive_text(directive));
    return count;
}
