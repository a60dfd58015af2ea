/* What the scanner's files share, and nothing outside this folder sees: libclang's own objects. */
#ifndef SCAN_CLANG_H
#define SCAN_CLANG_H

#include "scan/unit.h"

#include <clang-c/Index.h>

typedef struct {
    SourceFile source; /* first, so that a SourceFile of this unit is one of these */
    CXFile file;
    const char *absolute_path;
} ScannedFile;

typedef struct {
    Declaration declaration; /* first, so that every Declaration is one of these */
    Unit *unit;
    CXCursor cursor;
    const CType *type;
    Declarations members;
    bool members_read;
} Scanned;

struct Unit {
    CXTranslationUnit translation;
    const char *directory; /* the working one: paths below it are shown relative to it */
    SourceFile *header;
    Names flags;
    LIST(ScannedFile *) files;
    GHashTable *file_by_handle;
    Declarations declarations;
    GHashTable *ordinary, *tags, *macros;
    bool enumerators_indexed;
    GHashTable *type_declarations; /* by cursor */
    GHashTable *types;
    unsigned type_depth;
};

static inline Scanned *scanned(Declaration *declaration) { return (Scanned *)declaration; }

const char *scan_string(CXString string); /* disposes of it */
SourceFile *scan_file(Unit *unit, CXFile file);
Location scan_location(Unit *unit, CXSourceLocation location);

void scan_declarations(Unit *unit);

/* Parses the header again, with more text after it. NULL if that fails. */
CXTranslationUnit scan_with_sequel(const Unit *unit, const char *sequel);

/* The one Declaration that stands for a struct, union or enum, wherever it is declared again. */
Declaration *scan_type_declaration(Unit *unit, CXCursor cursor);

/* `blame` is where a type that nests too deeply is reported. */
const CType *scan_type(Unit *unit, CXType type, Location blame);

#endif
