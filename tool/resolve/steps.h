/* The steps from drafts to an interface, in the order in which header_resolve takes them. */
#ifndef RESOLVE_STEPS_H
#define RESOLVE_STEPS_H

#include "resolve/interface.h"

/* The struct or typedef that a handle type stands for, behind any pointers; NULL for a built-in type. */
Declaration *type_core(const CType *type);
Declaration *record_behind(const CType *type); /* the core, if it is a struct or a union */

/* Whether a parameter or the result of `function` has this core. */
bool function_mentions(const CType *function, const Declaration *core);

/* What the header has to do with one core, so that no interface has to look through all of it. */
typedef struct {
    Declaration *alias;      /* its first typedef in its own file; filled a file at a time */
    Declarations functions;  /* that take it; filled a file at a time */
    bool member_described;   /* one of its members has a method's directive */
    bool function_described; /* so has a function that mentions it, and does more than free it */
    bool is_encoded;         /* it is the value of an encoder, and so no handle */
} CoreUses;

CoreUses *core_uses(const Header *header, const Declaration *core);

Interface *interface_for_type(Header *header, const char *name, const CType *type, Location at);
void resolve_layout(Header *header, Interface *interface);
void layout_adopt_table(Layout *layout, Declaration *record); /* if it has a function pointer */
void resolve_subjects(Header *header, Interface *interface);
void resolve_methods(Header *header, Interface *interface);

/* Verbs, leases and more that one method's directives give another. */
void resolve_pairings(Header *header, Interface *interface);

/* How many inputs the signature has, where a pointer and its length are one. */
size_t infer_input_count(Header *header, const Interface *interface, const Method *method);

/* The template that a signature implies. NULL if it is ambiguous: `*problem` then says why, and `*sketch` is
 * a template with gaps to fill. */
const char *infer_template(Header *header, const Interface *interface, const Method *method,
                           Declaration *callee, const char **problem, const char **sketch);

/* The same for an allocator's or a device's method. The result has gaps if `*problem` is not NULL. */
bool method_is_storage(const Interface *interface, const Method *method);
const char *infer_storage_call(const Interface *interface, const Method *method, Declaration *callee,
                               const char **problem);

/* Whether the role is an allocator's block, which `alloc` and `realloc` may also call $out. */
bool role_is_block(const Method *method, const char *role);

/* Whether a result of this type is a number of bytes, and no status, when bytes are moved. */
bool result_may_count_bytes(const CType *type);

/* How a parameter of this type receives the subject, such as `$self` or `&$self`; NULL if it does not. */
const char *receiver_expression(const Layout *layout, const CType *parameter);

/* The type of what a template calls; NULL for a macro or anything else that is not known. */
const CType *callee_type(Header *header, const Interface *interface, const Call *call, Callee callee);

Declaration *callee_declaration(Header *header, const Interface *interface, const Call *call, Callee callee);

/* The number, from 1, of the argument of the method's call that a parameter's or a role's name stands for;
 * zero if there is none. `*role` is what it passes, or NULL. */
size_t argument_named(Header *header, const Interface *interface, const Method *method, const char *name,
                      Role **role);
Names argument_names(Header *header, const Interface *interface, const Method *method);

/* The parameter types of its declaration, without the receiver. */
typedef LIST(const CType *) Types;
Types plain_parameters(const Interface *interface, const Method *method);

/* What a use of a role must be, going by the signature; NULL if that does not say. */
const CType *use_type(Header *header, const Interface *interface, const Call *call, const RoleUse *use);

void resolve_roles(Header *header, Interface *interface);
void resolve_walks(Header *header, Interface *interface);
void resolve_batches(Interface *interface);
void resolve_inputs(Header *header, Interface *interface);
void resolve_domains(Interface *interface);

/* `method` is NULL for a constructor. */
void resolve_statuses(Header *header, const Interface *interface, const Method *method, Directives directives,
                      Call *call);
void check_constant(Unit *unit, const Argument *argument);
void resolve_ownership(Header *header, Interface *interface);
bool has_const_receiver(const Interface *interface, const Method *method);
bool reads_batches(const Interface *interface, const Method *method);
void resolve_shape(const Interface *interface, Method *method);

/* Gives a method without a verb the status that its type implies. `success` may be NULL. */
void assume_status(Method *method, const char *success);
void resolve_model_methods(Interface *interface);
void resolve_conduct(Header *header, Interface *interface);
void plan_checks(Header *header, Interface *interface);

/* The method that writes the entries of a group, or NULL. */
const Method *group_writer(const Interface *interface, unsigned group);

/* The function that `invariant`, `cross` or `each` names; NULL for any other directive, or without one. */
const Argument *asserted_function(const Directive *directive);
const Assertion *assertion_of(const Interface *interface, const Directive *directive);

#define READER_SHAPES "Reader ReaderNoError ReaderWithBool Lookup PointerReader MultiReader"
#define GETTER_SHAPES "Aggregator MultiAggregator Pure Predicate PoisonAccessor"
#define WRITER_SHAPES "Writer CompositeWriter MultiArgWriter Mutator Deleter"

const Method *method_named(const Interface *interface, const Argument *name);

/* The method's own directive, or else the interface's. */
const Directive *inherited_directive(const Interface *interface, const Method *method, DirectiveId id);

#endif
