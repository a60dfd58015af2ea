/* For generated code: pulls the malloc interposer into a program whose checks watch the heap. */
#ifndef TESTKIT_HEAP_H
#define TESTKIT_HEAP_H

/* The interposer's definitions are weak, so that the user's own malloc wins. Clang links its sanitizers'
 * weak malloc ahead of everything else, and only a strong definition displaces that one. */
extern const char tk_interposer_weak, tk_interposer_strong;

#if defined(__clang__)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define TK_INTERPOSER (&tk_interposer_strong)
#endif
#endif
#ifndef TK_INTERPOSER
#define TK_INTERPOSER (&tk_interposer_weak)
#endif

#endif
