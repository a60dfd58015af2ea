/* Prints values as C initialisers. Compiled again with those, it checks what they came to. */
#include "specimens.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef void visitor(const tk_type *type, const void *value);

static void visit_awkward_text(visitor *visit) {
    static const char awkward[] = "\0\377?/*=\\\"07af%\n";
    enum { KINDS = sizeof awkward - 1 };
    for (unsigned first = 0; first < KINDS; first++) {
        for (unsigned second = 0; second < KINDS; second++) {
            char text[KINDS * 3];
            for (size_t third = 0; third < KINDS; third++)
                memcpy(text + third * 3, (char[]){awkward[first], awkward[second], awkward[third]}, 3);
            visit(&tk_type_bytes, &(tk_bytes){text, sizeof text, 0});
        }
    }
}

static void visit_all(visitor *visit) {
    tk_arena arena = {0};
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        samples all = samples_of(of, 7, 1, &arena);
        for (size_t index = 0; index < all.count; index++) visit(of->type, all.values[index]);
    }
    tk_arena_clear(&arena);
    visit_awkward_text(visit);
    visit(&double_type, &(double){NAN});
    visit(&float_type, &(float){-INFINITY});
    visit(&color_type, &(int){-7});
}

/* Empty if the value was cut short. */
static tk_text whole_text(const tk_type *type, const void *value) {
    tk_text text = {0};
    tk_value_print(type, value, &text);
    if (strstr(text.data, "/*")) tk_text_truncate(&text, 0);
    return text;
}

#ifdef PRINTED
#define BYTES(literal) \
    &(tk_bytes) { literal, sizeof(literal) - 1, 0 }
static const void *const read_back[] = {
#include PRINTED
};
static size_t next;

static void visit(const tk_type *type, const void *value) {
    tk_text text = whole_text(type, value);
    if (text.length)
        printf("%s %s\n", tk_value_equal(type, value, read_back[next++]) ? "same" : "CHANGED", text.data);
    tk_text_free(&text);
}
#else
static void visit(const tk_type *type, const void *value) {
    tk_text text = whole_text(type, value);
    bool braced = type->kind == TK_KIND_STRUCT || type->kind == TK_KIND_ARRAY;
    if (text.length && type->kind == TK_KIND_BYTES)
        printf("BYTES(%s),\n", text.data);
    else if (text.length && braced)
        printf("&%s,\n", text.data);
    else if (text.length)
        printf("&(%s){%s},\n", type->name, text.data);
    tk_text_free(&text);
}
#endif

int main(void) {
    (void)setlocale(LC_NUMERIC, "");
    (void)fprintf(stderr, "%.1f\n", 0.5);
    visit_all(visit);
    return 0;
}
