/* Finds the comments that may hold directives, and the declaration that each belongs to.
 *
 * libclang's comment API drops too many, so this reads tokens: only those of the stretches between two
 * declarations' starts that mention the word, or a slip of it. */
#include "scan/anchors.h"

#include "directive/directive.h"
#include "scan/tokens.h"
#include "support/words.h"

#include <stdlib.h>

typedef struct {
    ScannedFile *file;
    LIST(Span) skipped; /* by `#if`, in order */
    size_t next_skipped;
    Comments *found;
} FileScan;

/* The walk over the tokens between two anchors. */
typedef struct {
    FileScan *scan;
    Anchor *before, *after;
    size_t last_end;         /* of the previous token */
    bool line_has_code;      /* so a comment here trails it */
    bool in_preprocessor;    /* on a `#` line */
    bool in_before;          /* that line, if any, is the one that defines `before` */
    bool in_block;           /* only comments since the last one found, and no blank line */
    const Comment *trailing; /* the previous token, if it was a trailing comment that was found */
    LIST(Comment *) waiting; /* for the declaration below them */
} Gap;

static unsigned line_ends_between(const SourceFile *file, size_t from, size_t to) {
    unsigned count = 0;
    while (from < to) {
        size_t end = source_line_end(file, from), continued = source_continuation(file, from);
        count += end > 0;
        from += MAX(end + continued, 1);
    }
    return count;
}

static Declaration *declaration_of(const Anchor *anchor) {
    return (anchor->whole ? anchor->whole : anchor)->declaration;
}

static Declaration *trailed(const Gap *gap, size_t offset) {
    const Anchor *anchor = gap->before;
    if (!anchor || (gap->in_preprocessor && !gap->in_before)) return NULL;
    while (anchor->outer && anchor->outer->end <= offset) anchor = anchor->outer;
    return declaration_of(anchor);
}

static void take_comment(Gap *gap, Span token, unsigned line_ends) {
    SourceFile *file = &gap->scan->file->source;
    const Comment *above = gap->trailing;
    gap->trailing = NULL;
    if (!directives_may_be_in(file, token.start, token.end)) return;
    Comment *comment = NEW(Comment, .at = {file, token.start}, .length = token.end - token.start,
                           .touches = true, .continues = gap->in_block);
    PUSH(*gap->scan->found, comment);
    /* A comment aligned under a trailing one goes on with it. */
    bool aligned = above && line_ends == 1 && location_column(above->at) == location_column(comment->at);
    if (gap->line_has_code || aligned) {
        comment->declaration = aligned ? above->declaration : trailed(gap, token.start);
        comment->continues = aligned;
        gap->trailing = comment;
    } else {
        PUSH(gap->waiting, comment);
    }
    gap->in_block = !gap->trailing;
}

static void take_code(Gap *gap, Span token, bool skipped) {
    char first = gap->scan->file->source.text[token.start];
    if (first == '#' && !gap->line_has_code) gap->in_preprocessor = true;
    gap->line_has_code = true;
    gap->in_block &= gap->in_preprocessor;
    gap->trailing = NULL;
    if (gap->in_preprocessor || (first != ';' && first != '}')) return;
    /* With an `#else`, the declaration that counts may still follow. */
    if (skipped) {
        for (size_t i = gap->waiting.count; i-- > 0 && !gap->waiting.items[i]->declaration_is_off;)
            gap->waiting.items[i]->declaration_is_off = true;
        return;
    }
    EACH (comment, gap->waiting) comment->declaration_is_off = false;
    gap->waiting.count = 0;
}

static void take_break(Gap *gap, unsigned line_ends) {
    if (line_ends) gap->line_has_code = gap->in_preprocessor = gap->in_before = false;
    if (line_ends < 2) return;
    gap->in_block = false;
    for (size_t i = gap->waiting.count; i-- > 0 && gap->waiting.items[i]->touches;)
        gap->waiting.items[i]->touches = false;
}

/* A range with a declaration in it was active when the file was first included, and does not count. */
static const Span *skipped_range(FileScan *scan, Span gap, size_t offset) {
    for (; scan->next_skipped < scan->skipped.count; scan->next_skipped++) {
        const Span *range = &scan->skipped.items[scan->next_skipped];
        if (range->start > offset) return NULL;
        if (range->start >= gap.start && range->end <= gap.end && offset < range->end) return range;
    }
    return NULL;
}

static Span span_of(Unit *unit, CXSourceRange range) {
    return (Span){scan_location(unit, clang_getRangeStart(range)).offset,
                  scan_location(unit, clang_getRangeEnd(range)).offset};
}

/* Whether a skipped range ends its conditional, rather than handing over to an `#else` or `#elif`. */
static bool ends_conditional(const SourceFile *file, Span range) {
    const char *hash = memrchr(file->text + range.start, '#', range.end - range.start);
    return hash && g_str_has_prefix(hash + 1 + strspn(hash + 1, " \t"), "endif");
}

static void scan_gap(FileScan *scan, Anchor *before, Anchor *after) {
    const SourceFile *file = &scan->file->source;
    Span span = {before ? before->start : 0, after ? after->start : file->length};
    bool in_macro = before && before->declaration->kind == DECLARATION_MACRO, handed_over = false;
    Gap gap = {scan, before, after, span.start, .in_preprocessor = in_macro, .in_before = in_macro};
    for (Span token = token_next(file, span.start); token.start < span.end;
         token = token_next(file, token.end)) {
        const Span *skipped = skipped_range(scan, span, token.start);
        unsigned line_ends = line_ends_between(file, gap.last_end, token.start);
        take_break(&gap, skipped ? MIN(line_ends, 1) : line_ends);
        if (skipped && token.start == skipped->start) handed_over = !ends_conditional(file, *skipped);
        if (!token_is_comment(file, token))
            take_code(&gap, token, skipped);
        else if (!skipped)
            take_comment(&gap, token, line_ends);
        gap.last_end = token.end;
    }
    take_break(&gap, line_ends_between(file, gap.last_end, span.end));
    EACH (comment, gap.waiting) {
        comment->declaration_is_off &= !handed_over;
        if (after && !comment->declaration_is_off) comment->declaration = declaration_of(after);
    }
}

static int by_start(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void scan_one_file(Unit *unit, ScannedFile *file, Declarations declarations, Comments *found) {
    FileScan scan = {file, .found = found};
    CXSourceRangeList *ranges = clang_getSkippedRanges(unit->translation, file->file);
    for (unsigned i = 0; i < ranges->count; i++) PUSH(scan.skipped, span_of(unit, ranges->ranges[i]));
    clang_disposeSourceRangeList(ranges);
    if (scan.skipped.count) qsort(scan.skipped.items, scan.skipped.count, sizeof(Span), by_start);
    Anchors anchors = anchors_of(unit, &file->source, declarations);
    for (size_t i = 0; i <= anchors.count; i++) {
        Anchor *before = i ? anchors.items[i - 1] : NULL,
               *after = i < anchors.count ? anchors.items[i] : NULL;
        size_t end = after ? after->start : file->source.length;
        if (directives_may_be_in(&file->source, before ? before->start : 0, end))
            scan_gap(&scan, before, after);
    }
}

Comments unit_comments(Unit *unit) {
    GHashTable *declared_in = pool_addresses();
    EACH (file, unit->files)
        if (directives_may_be_in(&file->source, 0, file->source.length))
            g_hash_table_insert(declared_in, &file->source, pool_alloc(sizeof(Declarations)));
    EACH (declaration, unit->declarations) {
        Declarations *own = g_hash_table_lookup(declared_in, declaration->at.file);
        if (own) PUSH(*own, declaration);
    }
    Comments found = {0};
    EACH (file, unit->files) {
        Declarations *own = g_hash_table_lookup(declared_in, &file->source);
        if (own) scan_one_file(unit, file, *own, &found);
    }
    return found;
}
