/* The definitions at the top of a case. It gets only those that it uses, so that it needs little of libc. */
#include "campaign/composer.h"

#include "campaign/verdict.h"

typedef struct {
    const char *name, *text;
} Helper;

/* Each uses only those before it. */
static const Helper helpers[] = {
    {"TK_IS_VOID", "#define TK_IS_VOID(...) __builtin_types_compatible_p(__typeof__(__extension__({ "
                   "__VA_ARGS__; })), void)\n"},
    {"TK_RESULT",
     "#pragma GCC diagnostic ignored \"-Wunused-value\"\n"
     "#define TK_RESULT(...) \\\n"
     "    __builtin_choose_expr(TK_IS_VOID(__VA_ARGS__), __extension__({ __VA_ARGS__; 0; }), \\\n"
     "                          __extension__({ __VA_ARGS__; }))\n"},
    {"TK_INTEGER",
     "#define TK_INTEGER(x) \\\n"
     "    _Generic(x, _Bool: x, short: x, unsigned short: x, int: x, unsigned: x, long: x, default: 0)\n"},
    {"TK_IS_SUCCESS",
     "#define TK_IS_SUCCESS(x) \\\n"
     "    (_Generic(x, _Bool: 1, default: __builtin_classify_type(x) == __builtin_classify_type(\"\")) \\\n"
     "         ? !!(x) : !(x))\n"},
    {"TK_IS_LENGTH", "#define TK_IS_LENGTH(x) ((size_t)(x) <= SIZE_MAX / 2)\n"},
    {"TK_IS_TEXT_LENGTH", "#define TK_IS_TEXT_LENGTH(x, text, size) \\\n"
                          "    ((size_t)(x) < (size) && memchr(text, 0, size) == (char *)(text) + (x))\n"},
    {"tk_span", "typedef struct { void *ptr; size_t len; } tk_span;\n"},
    {"tk_tokens", "static long tk_tokens[8];\n"},
    {"tk_held", "static size_t tk_held;\n"},
    {"tk_least",
     "static size_t tk_least(size_t left, size_t right) { return left < right ? left : right; }\n"},
    {"tk_copy", "static void *tk_copy(const void *bytes, size_t size) {\n"
                "    void *copy = malloc(size);\n"
                "    if (!copy) exit(0); /* without its last line, the output is not judged */\n"
                "    return memcpy(copy, bytes, size);\n"
                "}\n"},
    {"tk_length", "static size_t tk_length(const void *text, size_t most) {\n"
                  "    size_t length = 0;\n"
                  "    while (text && length < most && ((const char *)text)[length]) length++;\n"
                  "    return length;\n"
                  "}\n"},
    {"tk_hash", "static uint32_t tk_hash(uint32_t hash, unsigned char byte) { return (hash ^ byte) * "
                "UINT32_C(16777619); }\n"},
    {"tk_say", "/* While entries come in no particular order, what would be printed is hashed. */\n"
               "static int tk_unordered;\n"
               "static uint32_t tk_entry;\n"
               "static unsigned long tk_lines;\n"
               "static void tk_say(const char *format, ...) {\n"
               "    char text[1024];\n"
               "    va_list arguments;\n"
               "    va_start(arguments, format);\n"
               "    vsnprintf(text, sizeof text, format, arguments);\n"
               "    va_end(arguments);\n"
               "    for (const char *at = text; *at; at++) {\n"
               "        if (tk_unordered) tk_entry = tk_hash(tk_entry + 1, (unsigned char)*at);\n"
               "        if (!tk_unordered) putchar(*at);\n"
               "        if (!tk_unordered && *at == '\\n') tk_lines++, fflush(stdout);\n"
               "    }\n"
               "}\n"},
    {"tk_show_word",
     "static void tk_show_word(const char *label, const char *word) { tk_say(\"" OBSERVATION_MARK
     "%s %s\\n\", label, word); }\n"},
    {"tk_show_signed",
     "static void tk_show_signed(const char *label, long value) { tk_say(\"" OBSERVATION_MARK
     "%s %ld\\n\", label, value); }\n"},
    {"tk_show_unsigned",
     "static void tk_show_unsigned(const char *label, unsigned long value) { tk_say(\"" OBSERVATION_MARK
     "%s %lu\\n\", label, value); }\n"},
    {"tk_show_int64",
     "static void tk_show_int64(const char *label, long long value) { tk_say(\"" OBSERVATION_MARK
     "%s %lld\\n\", label, value); }\n"},
    {"tk_show_uint64",
     "static void tk_show_uint64(const char *label, unsigned long long value) { tk_say(\"" OBSERVATION_MARK
     "%s %llu\\n\", label, value); }\n"},
    {"tk_show_size",
     "/* SIZE_MAX and error codes are shown as they are in 32 bits. */\n"
     "static void tk_show_size(const char *label, size_t value) {\n"
     "    tk_show_unsigned(label, value > SIZE_MAX - 4096 ? (uint32_t)value : (unsigned long)value);\n"
     "}\n"},
    {"tk_show_float", "static void tk_show_float(const char *label, double value) {\n"
                      "    if (value != value) tk_show_word(label, \"nan\");\n"
                      "    else tk_say(\"" OBSERVATION_MARK "%s %.17g\\n\", label, value);\n"
                      "}\n"},
    {"tk_show_presence", "static void tk_show_presence(const char *label, int is_there) { "
                         "tk_show_word(label, is_there ? \"set\" : \"null\"); }\n"},
    {"tk_show_address", "static void tk_show_address(const char *label, const volatile void *address) {\n"
                        "    int token = 0;\n"
                        "    while (token < 8 && address != tk_tokens + token) token++;\n"
                        "    if (token < 8) tk_say(\"" OBSERVATION_MARK "%s token %d\\n\", label, token);\n"
                        "    else tk_show_presence(label, address != 0);\n"
                        "}\n"},
    {"tk_show_text", "static void tk_show_text(const char *label, const void *text, size_t length) {\n"
                     "    tk_say(\"" OBSERVATION_MARK "%s %s\", label, text ? \"\\\"\" : \"null\");\n"
                     "    for (size_t i = 0; text && i < length; i++) {\n"
                     "        int byte = ((const unsigned char *)text)[i];\n"
                     "        tk_say(byte < 32 || byte > 126 || byte == '\"' || byte == '\\\\' ? "
                     "\"\\\\%03o\" : \"%c\", byte);\n"
                     "    }\n"
                     "    tk_say(text ? \"\\\"\\n\" : \"\\n\");\n"
                     "}\n"},
    {"tk_fingerprint_text",
     "static void tk_fingerprint_text(const char *label, const void *text, size_t length) {\n"
     "    uint32_t forward = text ? UINT32_C(2166136261) : 0, backward = forward;\n"
     "    for (size_t i = 0; text && i < length; i++) {\n"
     "        forward = tk_hash(forward, ((const unsigned char *)text)[i]);\n"
     "        backward = tk_hash(backward, ((const unsigned char *)text)[length - 1 - i]);\n"
     "    }\n"
     "    tk_say(\"" OBSERVATION_MARK
     "%s #%08lx%08lx\\n\", label, (unsigned long)forward, (unsigned long)backward);\n"
     "}\n"},
    {"tk_fingerprint_uint64", "static void tk_fingerprint_uint64(const char *label, uint64_t value) {\n"
                              "    unsigned char bytes[8];\n"
                              "    for (int i = 0; i < 8; i++) bytes[i] = (unsigned char)(value >> 8 * i);\n"
                              "    tk_fingerprint_text(label, bytes, sizeof bytes);\n"
                              "}\n"},
    {"tk_fingerprint_int64", "static void tk_fingerprint_int64(const char *label, int64_t value) { "
                             "tk_fingerprint_uint64(label, (uint64_t)value); }\n"},
    {"tk_fingerprint_float", "static void tk_fingerprint_float(const char *label, double value) {\n"
                             "    uint64_t bits = UINT64_MAX;\n"
                             "    if (value == value) memcpy(&bits, &value, sizeof value);\n"
                             "    tk_fingerprint_uint64(label, bits);\n"
                             "}\n"},
    {"tk_answer", "static int tk_answer;\n"},
    {"tk_entries", "typedef struct { unsigned long count; uint32_t sum; } tk_entries;\n"},
    {"tk_walked", "static tk_entries tk_walked;\n"},
    {"tk_end_entry", "static void tk_end_entry(void) { tk_walked.count++, tk_walked.sum += tk_entry; }\n"},
};
G_STATIC_ASSERT(TOKEN_COUNT == 8);

const char *prelude_for(const char *code) {
    GString *prelude = pool_text();
    for (size_t i = G_N_ELEMENTS(helpers); i-- > 0;)
        if (template_mentions(code, helpers[i].name) || template_mentions(prelude->str, helpers[i].name))
            g_string_prepend(prelude, helpers[i].text);
    return prelude->str;
}
