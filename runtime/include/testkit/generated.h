/* For generated code only: the warnings that it switches off, and on. */
#ifndef TESTKIT_GENERATED_H
#define TESTKIT_GENERATED_H

#define TK_PRAGMA(text) _Pragma(#text)
#define TK_IGNORE(warning) TK_PRAGMA(GCC diagnostic ignored warning)
#define TK_REFUSE(warning) TK_PRAGMA(GCC diagnostic error warning)

/* Generated code must compile under any warnings of the user's, yet a template that calls an undeclared
 * function or passes a number for a pointer must not. */
/* clang-format off */
#define TK_GENERATED_BEGIN                                                                                    \
    TK_PRAGMA(GCC diagnostic push)                                                                            \
    TK_IGNORE("-Wpragmas") TK_IGNORE("-Wunknown-warning-option") TK_IGNORE("-Weverything")                    \
    TK_IGNORE("-Wpedantic") TK_IGNORE("-Wc90-c99-compat") TK_IGNORE("-Wc99-c11-compat")                       \
    TK_IGNORE("-Wc++-compat") TK_IGNORE("-Wdeclaration-after-statement") TK_IGNORE("-Wlong-long")             \
    TK_IGNORE("-Wconversion") TK_IGNORE("-Wsign-conversion") TK_IGNORE("-Wfloat-conversion")                  \
    TK_IGNORE("-Wsign-compare") TK_IGNORE("-Wtype-limits") TK_IGNORE("-Wenum-compare")                        \
    TK_IGNORE("-Wbool-compare") TK_IGNORE("-Wfloat-equal") TK_IGNORE("-Wdouble-promotion")                    \
    TK_IGNORE("-Wcast-qual") TK_IGNORE("-Wcast-align") TK_IGNORE("-Wbad-function-cast")                       \
    TK_IGNORE("-Wdiscarded-qualifiers") TK_IGNORE("-Wdiscarded-array-qualifiers") TK_IGNORE("-Wpointer-sign") \
    TK_IGNORE("-Wignored-qualifiers") TK_IGNORE("-Wdeprecated-declarations") TK_IGNORE("-Waddress")           \
    TK_IGNORE("-Wmissing-field-initializers") TK_IGNORE("-Wmissing-braces") TK_IGNORE("-Wshadow")             \
    TK_IGNORE("-Wunused-parameter") TK_IGNORE("-Wunused-variable") TK_IGNORE("-Wunused-but-set-variable")     \
    TK_IGNORE("-Wunused-value") TK_IGNORE("-Wunused-result") TK_IGNORE("-Wunused-const-variable")             \
    TK_IGNORE("-Wcast-function-type") TK_IGNORE("-Wvarargs") TK_IGNORE("-Wpacked") TK_IGNORE("-Wattributes")    \
    TK_IGNORE("-Waddress-of-packed-member") TK_IGNORE("-Wunused-function") TK_IGNORE("-Wredundant-decls")     \
    TK_IGNORE("-Wnonnull") TK_IGNORE("-Wnull-dereference") TK_IGNORE("-Warray-parameter")                     \
    TK_IGNORE("-Wparentheses") TK_IGNORE("-Wduplicated-branches") TK_IGNORE("-Wduplicated-cond")              \
    TK_IGNORE("-Waggregate-return") TK_IGNORE("-Wpadded") TK_IGNORE("-Wstrict-prototypes")                    \
    TK_IGNORE("-Wsuggest-attribute=pure") TK_IGNORE("-Wsuggest-attribute=const")                              \
    TK_IGNORE("-Wsuggest-attribute=noreturn") TK_IGNORE("-Wformat-nonliteral") TK_IGNORE("-Wformat-security") \
    TK_REFUSE("-Wimplicit-function-declaration") TK_REFUSE("-Wint-conversion")                                \
    TK_REFUSE("-Wincompatible-pointer-types") TK_IGNORE("-Wincompatible-pointer-types-discards-qualifiers")
/* clang-format on */
#define TK_GENERATED_END TK_PRAGMA(GCC diagnostic pop)

#endif
