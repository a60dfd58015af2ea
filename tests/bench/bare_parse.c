/* The floor for generation: libclang reads a header, and nothing is done with it. */
#include <clang-c/Index.h>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const char *const flags[] = {"-x", "c"};
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, argv[1], flags, 2, NULL, 0, CXTranslationUnit_SkipFunctionBodies);
    return unit && clang_getNumDiagnostics(unit) == 0 ? 0 : 1;
}
