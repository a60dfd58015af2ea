/* An allow-list of compiler flags, since libclang refuses many that gcc takes. */
#include "scan/flags.h"

#include "support/words.h"

typedef enum { VALUE_NONE, VALUE_SUFFIX, VALUE_TEXT, VALUE_PATH } FlagValue;

typedef struct {
    const char *name;
    FlagValue value; /* a suffix is always joined; text and paths may be the next word */
    bool kept;
} Flag;

/* The first match wins. */
static const Flag known_flags[] = {
    {"-I", VALUE_PATH, true},
    {"-isystem", VALUE_PATH, true},
    {"-iquote", VALUE_PATH, true},
    {"-idirafter", VALUE_PATH, true},
    {"-isysroot", VALUE_PATH, true},
    {"--sysroot", VALUE_PATH, true},
    {"--gcc-toolchain", VALUE_PATH, false},
    {"-include-pch", VALUE_PATH, false},
    {"-include", VALUE_TEXT, true},
    {"-imacros", VALUE_TEXT, true},
    {"-D", VALUE_TEXT, true},
    {"-U", VALUE_TEXT, true},
    {"-target", VALUE_TEXT, true},
    {"--target=", VALUE_SUFFIX, true},
    {"-std=", VALUE_SUFFIX, true},
    {"-O", VALUE_SUFFIX, true},
    {"-fpack-struct", VALUE_SUFFIX, true},
    {"-mllvm", VALUE_TEXT, false},
    {"-m", VALUE_SUFFIX, true},
    {"-Xclang", VALUE_TEXT, false},
    {"-Xlinker", VALUE_TEXT, false},
    {"-Xassembler", VALUE_TEXT, false},
    {"--param", VALUE_TEXT, false},
    {"-MF", VALUE_TEXT, false},
    {"-MT", VALUE_TEXT, false},
    {"-MQ", VALUE_TEXT, false},
    {"-o", VALUE_TEXT, false},
    {"-x", VALUE_TEXT, false},
    {"-L", VALUE_TEXT, false},
    {"-l", VALUE_TEXT, false},
};

static const char kept_words[] =
    "-ansi -pthread -nostdinc -funsigned-char -fsigned-char -fno-signed-char "
    "-fno-unsigned-char -fshort-enums -fno-short-enums -fshort-wchar -fms-extensions "
    "-ffreestanding -ffast-math -fgnu89-inline -fPIC -fpic -fPIE -fpie -fblocks";
static const char dropped_words[] =
    "-c -w -pg -pipe -pedantic -pedantic-errors --coverage -static -shared -rdynamic";
static const char dropped_letters[] = "WfgM";

static const char *translated(const char *flag) {
    static const struct {
        const char *written, *meant;
    } spellings[] = {
        {"-std=c23", "-std=c2x"},     {"-std=gnu23", "-std=gnu2x"},      {"-std=c2y", "-std=c2x"},
        {"-std=gnu2y", "-std=gnu2x"}, {"-std=iso9899:2024", "-std=c2x"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (same(flag, spellings[i].written)) return spellings[i].meant;
    return flag;
}

static const Flag *find_flag(const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(known_flags); i++)
        if (g_str_has_prefix(word, known_flags[i].name)) return &known_flags[i];
    return NULL;
}

/* Flags that the compiler would turn into other flags or into macros. */
static Names expanded(Names written) {
    Names words = {0};
    EACH (word, written) {
        if (g_str_has_prefix(word, "-Wp,-D") || g_str_has_prefix(word, "-Wp,-U")) {
            g_auto(GStrv) parts = g_strsplit(word + strlen("-Wp,"), ",", -1);
            for (char **part = parts; *part; part++) PUSH(words, pool_string(*part));
        } else if (g_str_has_prefix(word, "-fsanitize=")) {
            if (strstr(word, "address")) PUSH(words, "-D__SANITIZE_ADDRESS__");
            if (strstr(word, "thread")) PUSH(words, "-D__SANITIZE_THREAD__");
        } else {
            PUSH(words, word);
        }
    }
    return words;
}

static const char *anchored(const Flag *flag, const char *value, const char *directory) {
    if (g_path_is_absolute(value) || *value == '=') return value;
    const char *path = pool_format("%s/%s", directory, value);
    bool names_file = flag->name[1] == 'i' && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return flag->value == VALUE_PATH || names_file ? path : value;
}

Names flags_for_scanning(Names written, const char *directory, Names *unknown) {
    Names words = expanded(written), kept = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const Flag *flag = find_flag(word);
        if (words_contain(kept_words, word) || (flag && flag->value == VALUE_SUFFIX)) {
            PUSH(kept, translated(word));
        } else if (flag) {
            const char *value = word + strlen(flag->name);
            if (word[1] == '-' && *value == '=') value++;
            if (!*value && ++i < words.count) value = words.items[i];
            if (!*value) PUSH(*unknown, word);
            if (!*value || !flag->kept) continue;
            PUSH(kept, flag->name);
            PUSH(kept, anchored(flag, value, directory));
        } else if (!words_contain(dropped_words, word) &&
                   !(word[0] == '-' && word[1] && strchr(dropped_letters, word[1]))) {
            PUSH(*unknown, word);
        }
    }
    return kept;
}

static void add_system_directories(Names *directories, const char *root) {
    PUSH(*directories, pool_format("%s/usr/local/include", root));
    const char *include = pool_format("%s/usr/include", root);
    g_autoptr(GDir) listing = g_dir_open(include, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (strstr(name, "-linux-")) PUSH(*directories, pool_format("%s/%s", include, name));
    PUSH(*directories, include);
}

Names flags_include_directories(Names flags) {
    static const char *const order[] = {"-iquote", "-I", "-isystem", "-idirafter"};
    Names directories = {0};
    const char *root = "";
    for (size_t rank = 0; rank < G_N_ELEMENTS(order); rank++)
        for (size_t i = 0; i + 1 < flags.count; i++) {
            if (same(flags.items[i], order[rank])) PUSH(directories, flags.items[i + 1]);
            if (same(flags.items[i], "--sysroot")) root = flags.items[i + 1];
        }
    add_system_directories(&directories, root);
    return directories;
}
