/* For Testkit's own headers: sets aside the user's macros that are named like common members and parameters
 * here and in Criterion's headers. <testkit/unshield.h> brings them back. The two may be nested. */
#ifndef TK_SHIELDED_WORDS
/* clang-format off */
#define TK_SHIELDED_WORDS(DO) \
    DO(align) DO(bits) DO(buf) DO(buffer) DO(bytes) DO(cap) DO(color) DO(context) DO(count) DO(data) \
    DO(debug) DO(delay) DO(duration) DO(errors) DO(fields) DO(file) DO(first) DO(format) DO(high) \
    DO(index) DO(init) DO(kind) DO(left) DO(len) DO(length) DO(line) DO(low) DO(max) DO(message) DO(min) \
    DO(name) DO(next) DO(number) DO(offset) DO(options) DO(origin) DO(path) DO(period) DO(print) \
    DO(right) DO(seed) DO(set) DO(size) DO(state) DO(str) DO(test) DO(text) DO(timeout) DO(timer) \
    DO(type) DO(value)
/* clang-format on */
#define TK_MACRO_PRAGMA(pragma) _Pragma(#pragma)
#define TK_PUSH_MACRO(word) TK_MACRO_PRAGMA(push_macro(#word))
#define TK_POP_MACRO(word) TK_MACRO_PRAGMA(pop_macro(#word))
#endif

TK_SHIELDED_WORDS(TK_PUSH_MACRO)
#undef align
#undef bits
#undef buf
#undef buffer
#undef bytes
#undef cap
#undef color
#undef context
#undef count
#undef data
#undef debug
#undef delay
#undef duration
#undef errors
#undef fields
#undef file
#undef first
#undef format
#undef high
#undef index
#undef init
#undef kind
#undef left
#undef len
#undef length
#undef line
#undef low
#undef max
#undef message
#undef min
#undef name
#undef next
#undef number
#undef offset
#undef options
#undef origin
#undef path
#undef period
#undef print
#undef right
#undef seed
#undef set
#undef size
#undef state
#undef str
#undef test
#undef text
#undef timeout
#undef timer
#undef type
#undef value
