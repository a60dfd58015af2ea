/* Where declarations start. Expansion locations keep those that a macro made at the macro's use. */
#include "scan/anchors.h"

#include <stdlib.h>
#include <string.h>

static bool is_container(const Declaration *declaration) {
    return declaration->kind >= DECLARATION_STRUCT && declaration->kind <= DECLARATION_ENUM;
}

static void add(Unit *unit, SourceFile *file, Declaration *declaration, Anchor *outer, Anchors *anchors) {
    CXCursor cursor = scanned(declaration)->cursor;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Location start = scan_location(unit, clang_getRangeStart(extent));
    if (start.file != file || (declaration->kind == DECLARATION_FIELD && !*declaration->name)) return;
    Anchor *anchor = NEW(Anchor, .declaration = declaration, .start = start.offset, .outer = outer);
    PUSH(*anchors, anchor);
    if (!is_container(declaration)) return;
    anchor->end = scan_location(unit, clang_getRangeEnd(extent)).offset;
    if (!clang_isCursorDefinition(cursor)) return;
    Declarations members = declaration_members(declaration);
    EACH (member, members) add(unit, file, member, anchor, anchors);
}

/* At one start, the declaration comes before the tag within it, and `a` before `b` in `int a, b`. */
static int by_start(const void *left, const void *right) {
    const Anchor *a = *(Anchor *const *)left, *b = *(Anchor *const *)right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (!a->end != !b->end) return a->end ? 1 : -1;
    if (!a->outer != !b->outer) return a->outer ? 1 : -1;
    size_t first = a->declaration->at.offset, second = b->declaration->at.offset;
    if (first != second) return first < second ? -1 : 1;
    return strcmp(a->declaration->name, b->declaration->name);
}

Anchors anchors_of(Unit *unit, SourceFile *file, Declarations declarations) {
    Anchors anchors = {0};
    EACH (declaration, declarations) add(unit, file, declaration, NULL, &anchors);
    if (anchors.count) qsort(anchors.items, anchors.count, sizeof(Anchor *), by_start);
    for (size_t i = 1; i < anchors.count; i++) {
        Anchor *before = anchors.items[i - 1], *anchor = anchors.items[i];
        if (anchor->end && !before->end && before->declaration->at.offset >= anchor->start)
            anchor->whole = before;
    }
    return anchors;
}
