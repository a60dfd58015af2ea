/* Types and parameter names come out of libclang as they were written. */
#include "scan/unit.h"
#include "support/words.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(scan, .fini = pool_release);

static Declaration *declared_f(const char *text) {
    g_autofree char *path = NULL;
    close(g_file_open_tmp("scan-XXXXXX.h", &path, NULL));
    const char *header = pool_format("#include <stdarg.h>\n#include <stddef.h>\n%s;\n", text);
    cr_assert(g_file_set_contents(path, header, -1, NULL));
    Unit *unit = unit_parse(path, (Names){0});
    unlink(path);
    cr_assert_not_null(unit);
    return unit_find(unit, "f");
}

Test(scan, declarators_print_as_written) {
    static const char *const written[] = {
        "size_t f(const char *, va_list)", "void (*f(int, void (*)(int)))(int)",
        "const char *const *f[3]",         "int (*f)[2][3]",
        "int f(const char *, ...)",        "int f(int [4], int (void))",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++)
        cr_expect_str_eq(ctype_declare(declaration_type(declared_f(written[i])), "f"), written[i]);
}

Test(scan, parameter_names) {
    static const char *const cases[][2] = {
        {"int f(int, int b, char *)", ",b,"},
        {"typedef int F(int a, int b); typedef F *P; typedef P Q; Q f", "a,b"},
        {"typedef int F(int a); F f", "a"},
        {"void (*f(int a, void (*b)(int inner)))(int result)", "a,b"},
        {"void (*f(void))(int result)", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_str_eq(names_join(declaration_parameter_names(declared_f(cases[i][0])), ","), cases[i][1]);
}
