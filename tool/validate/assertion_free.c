/* The validator that finds tests which cannot fail. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/test_cases.h"

/* How the functions start that assertions expand to. */
#define ASSERTIONS                                                                                        \
    "criterion_send_assert cri_assert_node_send _assert_ _fail _expect_ _check_expected _will_return "    \
    "tk_unit_assert "                                                                                     \
    "tk_assert_ tk_fail_at tk_rejects_at tk_poll tk_eventually tk_golden tk_linearizable tk_forbid_ "     \
    "tk_stub_expect tk_stub_in_order tk_stub_wait tk_gate_wait tk_bench_max_ tk_add_law tk_replay_check " \
    "tk_simulate tk_explore tk_term_shows tk_term_hides tk_term_silent tk_term_golden tk_term_close "     \
    "tk_pty_wait_ tk_pty_kept tk_pty_restored"

/* These count in a test's own code: in the code under test they are not the test's claim. */
#define OWN_ASSERTIONS "__assert_fail __assert_rtn __assert_func _Static_assert abort exit _exit _Exit"

#define TELLING_WORDS "assert assertion check expect fail require verify"

/* Testkit's own functions fail a test for their own reasons too. */
static bool may_be_helper(const Symbol *symbol) {
    return symbol->file->is_test || symbol->file->generator || !g_str_has_prefix(symbol->name, "tk_");
}

/* A helper whose body is not in the build gets the benefit of the doubt. */
static bool may_assert_unseen(const Facts *facts, const Mention *mention) {
    if (facts_symbols(facts, mention->key).count || g_str_has_prefix(mention->name, "__builtin_"))
        return false;
    EACH (prototype, facts_prototypes(facts, mention->key))
        if (prototype.file->is_test) return true;
    g_auto(GStrv) words = g_strsplit(snake_case(mention->name), "_", 0);
    for (char **word = words; *word; word++)
        if (**word && words_contain(TELLING_WORDS, *word)) return true;
    return false;
}

static bool asserts(const Facts *facts, const Symbol *symbol, Names starts) {
    EACH (mention, symbol->mentions) {
        EACH (start, starts)
            if (g_str_has_prefix(mention.name, start)) return true;
        if (symbol->file->is_test &&
            (words_contain(OWN_ASSERTIONS, mention.name) || may_assert_unseen(facts, &mention)))
            return true;
    }
    return false;
}

static bool only_skips(const Symbol *body) {
    EACH (mention, body->mentions)
        if (!is_skip(mention.name)) return false;
    return body->mentions.count > 0;
}

size_t validate_assertion_free(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    TestCases tests = facts_tests(facts);
    Names starts = words_split(ASSERTIONS);
    EACH (test, tests) {
        bool can_fail = test.is_disabled || test.expects_end || only_skips(test.body);
        Symbols roots = test.teardowns;
        PUSH(roots, test.body);
        EACH (symbol, facts_reach(facts, roots, may_be_helper))
            can_fail = can_fail || asserts(facts, symbol, starts);
        if (!can_fail)
            finding_at(test.body->at, "the test %s asserts nothing, nor does any function that it calls",
                       test.name);
    }
    return tests.count;
}
