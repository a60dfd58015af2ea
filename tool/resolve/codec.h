/* What is particular to an interface that encodes and decodes. */
#ifndef RESOLVE_CODEC_H
#define RESOLVE_CODEC_H

#include "resolve/interface.h"

#define CODEC_VERBS "encode decode bound feed finish"
#define CODEC_CHECKS                                                                                       \
    "round-trip deterministic suffices exact-buffer short-buffer truncation damage chunking wire-written " \
    "wire-read"

/* The named interfaces, which must be codecs, or without names all that are. */
Interfaces resolve_codecs(Header *header, Names names);

/* The role of the one input of an inferred `bound` or `feed`; "" if it has none. */
const char *codec_guess_input(const Interface *interface, const Method *method, Declaration *callee);

/* Gives $val the function <type>_sample, if there is one and no `sample` names another. */
void codec_find_sample(const Header *header, const Interface *interface);

bool codec_is_leak_checked(const Interface *interface);

/* The struct that a function with this `op` encodes; NULL if it is no encoder, or takes another value. */
Declaration *codec_encoded_record(Declaration *function, const Directive *op);

#endif
