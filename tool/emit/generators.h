/* The generators, and the report of what was understood. */
#ifndef EMIT_GENERATORS_H
#define EMIT_GENERATORS_H

#include "emit/writer.h"
#include "resolve/interface.h"

typedef struct {
    const GString *source, *header;
} Generated;

Generated generate_suite(Interfaces interfaces, const OutputNames *names);
const GString *emit_suite_scaffold(Interfaces interfaces, const OutputNames *names);
Generated generate_codec(Interfaces interfaces, const OutputNames *names);
Generated generate_model(Interfaces interfaces, const OutputNames *names);
Generated generate_sim(Interfaces interfaces, const OutputNames *names);
Generated generate_chaos(Interfaces interfaces, const OutputNames *names);
Generated generate_replay(Interfaces interfaces, const OutputNames *names);
Generated generate_rollout(Interfaces interfaces, const OutputNames *names);
Generated generate_bench(Interfaces interfaces, const OutputNames *names);

const GString *explain(const Header *header, Interfaces interfaces);

#endif
