/* What the files that turn a syntax tree into facts share. */
#ifndef VALIDATE_FACTS_READER_H
#define VALIDATE_FACTS_READER_H

#include "validate/facts.h"
#include "validate/sources.h"

typedef struct {
    Facts *facts;
    const Project *project;
    const Source *source;
    GHashTable *seen;               /* the places that earlier files have shown already */
    GHashTable *files, *aggregates; /* by libclang's handles, which last as long as the tree */
    GHashTable *changed;            /* likewise the variables that may change; NULL until it is needed */
    Symbol *symbol;                 /* the one that is being read */
    CXCursor callee;                /* of the last call, until its name has been passed */
} FactsReader;

typedef LIST(CXCursor) Children;

void facts_read(Facts *facts, const Project *project, const Source *source, GHashTable *seen);

/* Where a cursor stands, or the macro that made it is used. NULL for what the compiler defines. */
const File *reader_place(FactsReader *reader, CXCursor cursor, Spot *at);
const char *reader_key(FactsReader *reader, CXCursor declaration);
const char *type_name(CXType type);
const Aggregate *reader_aggregate(FactsReader *reader, CXType type); /* NULL for other types */

/* Fills reader->symbol from its definition. */
void reader_take_body(FactsReader *reader, CXCursor definition);

#endif
