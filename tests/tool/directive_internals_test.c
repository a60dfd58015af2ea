/* The vocabulary row by row, its mistakes, and the spellings that change nothing. */
#include "reading.h"

#include "support/words.h"

#include <criterion/criterion.h>

TestSuite(directive, .fini = forget_readings);

/* In canonical spelling. A `~` marks a blank within C text, which is kept as it is. */
static const char *const valid[] = {
    "interface Store model=ordered-map self=(struct~s~*) key=cstr val=bytes struct=Ops",
    "subject on-disk open($tmpdir,~\"a;b\")",
    "durable",
    "flushes",
    "versions old=1 current=2 future=NEXT",
    "exports plugin_entry plugin_abi",
    "operation queue.Send",
    "phase start",
    "resets",
    "clean-failure",
    "confined",
    "background",
    "op get $out~=~get($self,~$key.ptr)",
    "name fetch",
    "status ok=0 miss=($ret~<~0) io=any",
    "owned free",
    "borrowed next-write",
    "copied key $val",
    "taken val",
    "singleton",
    "skip leaks \"a~//~b;~\\\"c\\\"\"",
    "domain key len=1..8 range=-1..MAX ascii utf8 align=4 oneof=1",
    "bytes datum ptr=dptr len=dsize",
    "type T gen=g eq=e print=p free=f",
    "role in2 const~char~*",
    "absent ok",
    "optional",
    "variadic int (char*)",
    "errors -EIO FULL",
    "wrapped-via E cause=(cause($self))",
    "idempotent",
    "pure",
    "cacheable",
    "monotonic",
    "concurrent spsc weak",
    "concurrent-readers",
    "nilsafe key value",
    "atomic",
    "ctx",
    "timeout 1.5s",
    "deprecated put2",
    "lease release",
    "integration-only",
    "allocs 0",
    "instructions 500",
    "latency 50us",
    "percentiles p50=1us p99=2ms",
    "retryable",
    "retryable; retry-succeeds-on-attempt 3",
    "sideeffect count",
    "order-after open else=-EBADF",
    "partition tenant",
    "validates name",
    "bounded 0..100",
    "invariant \"stays~sorted\" fn=sorted",
    "fuzz",
    "search cases=9 steps=8 depth=3 capacity=4",
    "weight 0",
    "zeroed",
    "hooks before after",
    "req REQ-1.2 R2",
    "eventually 2m",
    "scope admin",
    "pagination cursor",
    "deleter",
    "mutator",
    "not-mutator",
    "shape BatchReader",
    "keyfield id",
    "sample a b",
    "read-after-write get",
    "delete-removes get",
    "stream-reflects-mutations each",
    "lifecycle-after-close get",
    "crdt-merge other",
    "cross both put get",
    "each Colour fn=f",
    "enum flags string=s parse=p fallback=\"?\" marshal=m unmarshal=u except=A",
    "sentinel message=m prefix=\"e:\" is=i unwrap=u macros=E_ ok=OK except=A",
    "sentinel-no-overlap-with a.h sys/b.h",
    "default (1~+~2)",
    "command add \"remote~add\"; option -l --label value=TEXT; values --label a,b \"c~d\"; required -l",
    "operands a,b; input-file a \"b\"; never -f; exits ok=0 usage=2; golden a -l b status=1; scrub \"a+\" b",
    "length T ptr=p len=n",
    "chaos errors power-loss soak=2s",
    "redact card order.pin",
    "formerly Old",
    "added in.note",
    "dropped audit",
    "equivalent out.total unordered within=0.5",
    "rollout threshold=1%",
    "single-owner T",
};

static const char *with_tildes_as(const char *text, char replacement) {
    return pool_take(g_strdelimit(g_strdup(text), "~", replacement));
}

static const char *printed(const char *comment) {
    Reading reading = read_comment(comment);
    cr_assert_str_eq(reading.messages, "", "%s", reading.messages);
    Names texts = {0};
    EACH (directive, reading.directives) PUSH(texts, directive_text(directive));
    return names_join(texts, "; ");
}

Test(directive, every_row_has_a_valid_use_that_prints_as_written) {
    bool seen[DIRECTIVE_COUNT] = {false};
    for (size_t i = 0; i < G_N_ELEMENTS(valid); i++) {
        const char *text = with_tildes_as(valid[i], ' '), *comment = pool_format("//testkit:%s", text);
        cr_expect_str_eq(printed(comment), text);
        Directives found = read_comment(comment).directives;
        EACH (directive, found) seen[directive->id] = true;
    }
    for (size_t id = 0; id < DIRECTIVE_COUNT; id++) cr_expect(seen[id], "no use of %s", vocabulary[id].name);
}

/* A `^` marks where the message must point. */
static void expect_refusal(const char *marked, const char *cause) {
    int at = (int)strcspn(marked, "^");
    Reading reading =
        read_comment(pool_format("/* A remark.\n * testkit:%.*s%s */", at, marked, marked + at + 1));
    const char *place = pool_format("a.h:2:%zu: error: ", strlen(" * testkit:") + (size_t)at + 1);
    cr_expect(g_str_has_prefix(reading.messages, place) && strstr(reading.messages, cause), "%s gave: %s",
              marked, reading.messages);
}

Test(directive, every_row_refuses_an_unknown_key) {
    for (size_t id = 0; id < DIRECTIVE_COUNT; id++)
        expect_refusal(pool_format("%s ^bogus=1", vocabulary[id].name), "unknown key 'bogus'");
}

Test(directive, every_row_takes_the_arguments_that_its_usage_shows) {
    for (size_t id = 0; id < DIRECTIVE_COUNT; id++) {
        const DirectiveSpec *spec = &vocabulary[id];
        if (!*spec->usage)
            expect_refusal(pool_format("%s ^more", spec->name), "unexpected 'more'");
        else if (*spec->usage != '[')
            expect_refusal(pool_format("^%s", spec->name), "lacks an argument");
        else
            cr_expect_str_eq(printed(pool_format("//testkit:%s", spec->name)), spec->name);
    }
}

Test(directive, mistakes_are_placed_and_named) {
    static const char *const mistakes[][2] = {
        {"^;", "lacks a directive"},
        {"pure; ^testkit:atomic", "stands once"},
        {"pure ^atomic", "put a ';'"},
        {"op ^gett", "nearest is 'get'"},
        {"op get f(^$kee)", "nearest is '$key'"},
        {"op get f^(a", "not closed"},
        {"op get f(^#a)", "cannot stand"},
        {"op get f^(a]", "closes nothing"},
        {"skip a ^\"b", "not closed"},
        {"skip a ^\xe2\x80\x9c", "typographic"},
        {"name a^\x01", "printable"},
        {"name ^1a", "C identifier"},
        {"interface S model=^mxp", "nearest is 'map'"},
        {"interface S key=a ^key=b", "twice"},
        {"interface S ^key= val=b", "lacks its value"},
        {"interface S key=a^#", "cannot stand"},
        {"subject ^a/b", "a name of letters"},
        {"status ^okk=0", "nearest is 'ok'"},
        {"^role key", "lacks"},
        {"borrowed ^ever", "unknown lifetime"},
        {"copied key, ^vall", "unknown role"},
        {"^skip leaks", "lacks"},
        {"^bytes T ptr=p", "lacks"},
        {"^cross f", "lacks"},
        {"^each E", "lacks"},
        {"^wrapped-via E", "lacks"},
        {"bounded ^5", "a range"},
        {"bounded ^5..1", "low end"},
        {"bounded ^1...5", "a range"},
        {"bounded 1..^@", "cannot stand"},
        {"domain key align=^0", "above zero"},
        {"allocs ^-1", "whole number"},
        {"allocs ^010", "whole number"},
        {"allocs ^99999999999", "whole number"},
        {"timeout ^5", "its unit"},
        {"timeout ^0s", "duration"},
        {"latency ^1e3s", "duration"},
        {"percentiles ^p0=1s", "unknown key"},
        {"shape ^Readr", "nearest is 'Reader'"},
        {"concurrent ^mpsc", "nearest is 'spsc'"},
        {"enum ^marshal=m", "go together"},
        {"enum ^unmarshal=u", "go together"},
        {"absent ^no", "unknown word"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) expect_refusal(mistakes[i][0], mistakes[i][1]);
}

Test(directive, composition) {
    static const char *const exclusive[][2] = {
        {"pure", "sideeffect f"},
        {"pure", "monotonic"},
        {"cacheable", "sideeffect f"},
        {"cacheable", "monotonic"},
        {"concurrent", "concurrent-readers"},
        {"deleter", "mutator"},
        {"deleter", "shape Pure"},
        {"mutator", "not-mutator"},
        {"mutator", "shape Pure"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(exclusive); i++)
        for (size_t first = 0; first < 2; first++)
            expect_refusal(pool_format("%s; ^%s", exclusive[i][first], exclusive[i][!first]), "excludes");
    expect_refusal("^retry-succeeds-on-attempt 2", "needs 'retryable'");
    expect_refusal("op free; ^lifecycle-after-close get", "frees the subject");
    expect_refusal("atomic; ^atomic", "twice");
}

#define ANY_OF(random, choices) ((choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))])

Test(directive, blanks_and_comment_style_change_nothing) {
    static const char *const blanks[] = {" ", "   ", "\t", "\xc2\xa0", " \\\n ", "\\\r\n"};
    static const char *const styles[][2] = {{"//testkit:", ""},
                                            {"/// testkit : ", "; // why"},
                                            {"/*testkit:", " */"},
                                            {"/**< testkit:", " **/"},
                                            {"/**\r * testkit:", "\r */"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        const char *text = ANY_OF(random, valid), *const *style = ANY_OF(random, styles);
        GString *comment = g_string_append(pool_text(), style[0]);
        for (const char *c = text; *c; c++) {
            if (*c != ' ') g_string_append_c(comment, *c);
            const char *blank = ANY_OF(random, blanks);
            if (*c == ' ') g_string_append(comment, blank);
        }
        g_string_append(comment, style[1]);
        cr_assert_str_eq(printed(with_tildes_as(comment->str, ' ')), with_tildes_as(text, ' '), "%s",
                         comment->str);
    }
}
