/* A resolved stub: what stands in for a struct of function pointers, or for a set of plain functions. */
#ifndef RESOLVE_STUB_H
#define RESOLVE_STUB_H

#include "resolve/interface.h"

/* A parameter, or the result. Numbers of parameters count from 1 among the recorded ones; zero is none. */
typedef struct {
    const char *name;
    const CType *type;    /* as generated code can spell it */
    const Value *value;   /* NULL for a va_list, which is passed on but not recorded */
    const Value *pointee; /* what a record copies */
    unsigned length, second_length, count;
    bool writable, ends_with_null;
    bool is_extra; /* it comes through `...` */
} StubParameter;

typedef LIST(StubParameter *) StubParameters;

/* Another symbol under which libc's headers may have a function called. */
typedef struct {
    const char *symbol;
    size_t position, added; /* it has so many more parameters, before that one */
} Alias;

/* As the runtime's tk_fake_role. */
typedef struct {
    const Value *value;
    const Carrier *carrier;
    Passing passing;
    unsigned whole, pointer, length, capacity;
    bool indirect, taken, owned;
} FakeRole;

typedef struct {
    const char *verb; /* NULL for a constructor */
    const char *key_field;
    bool absent_ok;
    unsigned receiver;
    FakeRole key, value, output;
    const char *ok, *miss, *exists, *small, *end;
} Fake;

/* A callback that a method hands items to. */
typedef struct {
    unsigned callback, cookie; /* among the method's parameters */
    size_t cookie_position;    /* among the callback's, from 0; past them if there is none */
    StubParameters items;      /* the callback's other parameters */
    const CType *result;
    const char *item_type;
} Visitor;

typedef struct StubMethod {
    Declaration *declaration;
    const char *name;             /* as tests and messages know it: `io_read` for a member `io.read` */
    const char *path, *twin_path; /* of a member in its table, for offsetof */
    const char *member;           /* in the struct that the user holds */
    const char *symbol;           /* of a plain function */
    const char *call_type, *function_type;
    Directives directives;
    StubParameters parameters; /* as its overrides have them */
    StubParameters recorded;
    size_t declared_count; /* how many of them its prototype has */
    StubParameter *result; /* NULL for void */
    bool variadic, never_returns;
    unsigned format, receiver;
    Declaration *twin; /* takes a va_list in place of `...` */
    const char *twin_symbol;
    bool cannot_delegate;
    LIST(Alias) aliases;
    bool is_namesake;  /* the user's own function, with the symbol of one of the C library's */
    bool is_of_loader; /* sanitizers call it as they start */
    const Visitor *visitor;
    size_t after;          /* the number of the method that must come first */
    const char *partition; /* a path for tk_arg */
    const Fake *fake;
    const char *no_fake;
} StubMethod;

typedef struct {
    const char *name;
    const Value *value;
} Described;

typedef struct {
    const char *name, *prefix, *type; /* Store, store and StoreStub */
    Unit *unit;
    LIST(StubMethod *) methods;
    bool is_stack;

    /* A struct of function pointers has these. */
    const CType *table, *object;
    Declaration *link, *context; /* fields of the object */
    bool has_slots;
} Stub;

typedef struct {
    LIST(Stub *) stubs;
    LIST(Described) described; /* the structs and enums that assertions may name */
    Names hidden;              /* macros that would replace a name in generated code */
    Names shielded;            /* macros that could replace a word of Testkit's own */
    Names own_integers;        /* names from <stdint.h> that the header declares itself */
} Stubs;

/* One stub for each named interface, and one for all named functions or, without names, for the header's own.
 * `label`, if given, replaces the name of a sole stub. */
Stubs resolve_stubs(Header *header, Names names, const char *label);

/* The steps of that. */

/* A function pointer in a struct, at any depth. */
typedef struct {
    Declaration *field;
    const char *name, *path;
    const char *owner_path; /* what stands before the field's name in `path` */
} StubMember;

typedef LIST(StubMember) StubMembers;

/* Those of the stub's table that can be filled. Each that cannot, also in its object, gets a warning. */
StubMembers stub_members(const Stub *stub, Declaration *table);
bool stub_record_has_members(Declaration *record);

/* Gives the parameter what a record can copy through it. `index` is among the recorded ones. */
void stub_find_extent(Header *header, const Layout *layout, StubMethod *method, size_t index,
                      const CType *declared);
void stub_share_lengths(StubMethod *method);

/* False, with the reason, for a signature that cannot be stubbed. */
bool stub_read_signature(Header *header, const Stub *stub, const Layout *layout, StubMethod *method,
                         const char **problem);
void stub_read_directives(Header *header, Stub *stub);
void stub_read_libc(const Stub *stub, StubMethod *method, GHashTable *symbols);
bool stub_libc_has_aliases(const char *function);
Names stub_libc_extras(const char *function); /* a type and a name for each */
bool stub_is_system_file(const Unit *unit,
                         const SourceFile *file); /* beside the C library's or the compiler's headers */
void stub_find_clashes(Unit *unit, Stubs *stubs);
void stub_read_model(Stub *stub, const Interface *interface);

/* `name`, or that with underscores after it until it is neither taken nor one that C has a use for. */
const char *stub_free_name(Unit *unit, const char *name, GHashTable *taken);

#endif
