/* A library's audit page: generated blocks between the author's text. docs/compliance.md has the format. */
#ifndef VALIDATE_AUDIT_PAGE_H
#define VALIDATE_AUDIT_PAGE_H

#include "validate/requirements.h"

#define AUDIT_FOLDER "docs/compliance/package-audit"
#define AUTHOR_PLACEHOLDER "TODO(author)"
#define NO_RESULTS "No result is recorded."

typedef enum { BLOCK_BANNER, BLOCK_REQUIREMENTS, BLOCK_EVIDENCE, BLOCK_COUNT } BlockId;

typedef struct {
    const char *body;  /* with LF line ends */
    size_t start, end; /* in the page, markers included */
    unsigned line;
    bool is_edited;
} Block;

typedef struct {
    const char *path, *target;
    const char *text; /* NULL if there is no such file */
    Block blocks[BLOCK_COUNT];
    const char *damage; /* why the blocks cannot be told apart; else NULL */
} AuditPage;

AuditPage audit_page_read(const Project *project, const char *target);

/* The targets that have a page. */
Names audit_page_targets(const Project *project);

/* The real paths of the files whose requirements it lists. */
Names audit_page_headers(const Project *project, const AuditPage *page);

/* The page, or a new one, with these bodies. */
GString *audit_page_with(const AuditPage *page, const char *const bodies[BLOCK_COUNT]);

bool audit_block_says(const Block *block, const char *body);

/* What the blocks should say. */
const char *audit_banner(const char *target);
const char *audit_requirements(const Project *project, Mentions declared, Mentions cited, BuiltTests all);
const char *audit_evidence(const Project *project, const char *target, Mentions declared, Mentions cited,
                           BuiltTests all);

/* The C files of each library. Meson's `libstore.a` is `store`. */
typedef struct {
    const char *name;
    Names files;
} Library;

typedef LIST(Library *) Libraries;

Libraries project_libraries(const Project *project);

#endif
