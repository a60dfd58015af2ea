/* The files of a recording proxy. */
#ifndef EMIT_PROXY_H
#define EMIT_PROXY_H

#include "emit/writer.h"
#include "resolve/proxy.h"

const GString *emit_proxy_header(Proxies proxies, const OutputNames *names);
const GString *emit_proxy_source(Proxies proxies, const OutputNames *names);

/* The linker's options, as a response file. */
const GString *emit_proxy_wrap_options(Proxies proxies);

/* Within a function that has tk_real, tk_call and the parameters tk_a1 and so on: the block that records the
 * call as this method and returns, if the arguments fit it. */
void emit_recorded_call(Writer *writer, const Intercept *intercept, const Method *method, const char *entry);

/* `tk_a1, tk_a2` */
const char *intercept_arguments(const Intercept *intercept);

/* Whether a role is recorded as bytes, whatever its value is. */
bool role_is_recorded_as_bytes(const Call *call, const Role *role);

static inline bool intercept_has_result(const Intercept *intercept) {
    return !ctype_is(intercept->type->target, CTYPE_VOID);
}

#endif
