/* For Testkit's own headers: undoes <testkit/shield.h>. */
TK_SHIELDED_WORDS(TK_POP_MACRO)
