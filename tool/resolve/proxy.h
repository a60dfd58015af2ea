/* A resolved proxy: the functions or members that it stands in front of, and the methods that a call of each
 * may be. */
#ifndef RESOLVE_PROXY_H
#define RESOLVE_PROXY_H

#include "resolve/interface.h"

typedef struct {
    const char *name;
    const CType *type;
    LIST(const Method *) methods; /* whose roles can all be read from a call */
    bool only_reads;              /* whatever its arguments */
    size_t receiver;              /* the number of the parameter that tells instances apart, from 1 */
    bool constructs;              /* a subject: in its receiver, or else in its result */
    bool has_receiver_address;    /* it stores the new instance through that parameter */
} Intercept;

typedef struct {
    const Interface *interface;
    const char *prefix;
    LIST(Intercept *) intercepts;
    const CType *object; /* NULL for plain functions; otherwise what `attach` takes the address of */
    const char *path;    /* from the object to a member, such as `ops.` */
    const char *link;    /* the object's field that points to its table, if it has one */
} Proxy;

typedef LIST(Proxy *) Proxies;

Proxies resolve_proxies(Header *header, Interfaces interfaces);

/* None for `f()`, where the template has one that is empty. */
Names call_arguments(const Template *template);

/* Whether the role stands as a whole argument of the template's call, or takes its result. */
bool use_is_direct(const Template *template, const RoleUse *use);

#endif
