/* Writes what picking a method comes to: its call, and the calls and guards that make that one sound. */
#include "campaign/composer.h"

#include "support/words.h"

enum { LONGEST_WALK = 4 * KEY_COUNT, LARGEST_BLOCK = 300, SAFE_PUSHES = 8 };

static Step step_of(const Method *method) { return (Step){method, method->name, .call = &method->call}; }

static void write_guarded(Composer *composer, Step step) {
    bool is_optional = step.method->member && method_directive(step.method, DIRECTIVE_OPTIONAL);
    if (is_optional) write_presence_test(composer, step.method);
    write_step(composer, step);
    if (is_optional) line(composer, "}");
}

void write_ordinary_call(Composer *composer, const Method *method, const char *unless_ok) {
    Step step = step_of(method);
    step.unless_ok = unless_ok;
    write_guarded(composer, step);
}

/* A push that cannot refuse may have a limit, and a pop that cannot fail needs something to pop. */
static void write_queue_call(Composer *composer, const Method *method) {
    Step step = step_of(method);
    bool can_fail = call_can_fail(&method->call), is_guarded = !can_fail && method_is(method, "pop peek");
    size_t limit =
        can_fail ? composer->repertoire->capacity : MIN(composer->repertoire->capacity, SAFE_PUSHES);
    if (method_is(method, "push") && composer->pushes++ >= limit) return;
    step.if_ok = method_is(method, "push")   ? "tk_held++;"
                 : method_is(method, "peek") ? NULL
                 : method_is(method, "pop")  ? "tk_held -= tk_held > 0;"
                                             : "tk_held = 0;";
    if (is_guarded) line(composer, "if (tk_held) {");
    write_guarded(composer, step);
    if (is_guarded) line(composer, "}");
}

/* Only an ordered map promises an order, so the entries of any other are summed. */
static void open_walk(Composer *composer, bool is_ordered) {
    line(composer, "{");
    if (!is_ordered) line(composer, "tk_unordered = 1, tk_walked = (tk_entries){0, 0};");
}

static void close_walk(Composer *composer, const Method *method, bool is_ordered) {
    if (!is_ordered) {
        line(composer, "tk_unordered = 0;");
        line(composer, "tk_show_word(\"call\", %s);", c_literal(method->name, strlen(method->name)));
        line(composer, "tk_show_unsigned(\"entries\", tk_walked.count);");
        line(composer, "tk_show_unsigned(\"sum\", tk_walked.sum);");
    }
    line(composer, "}");
}

static bool has_order(const Composer *composer) {
    const Model *model = composer->repertoire->interface->model;
    return model && same(model->name, "ordered-map");
}

static void write_cursor(Composer *composer, const Method *first) {
    const Method *next = usable_with_verb(composer->repertoire, "next", first);
    const CType *handle = first->call.handle_type;
    bool is_ordered = has_order(composer);
    composer->tags |= FEATURE_CURSOR;
    open_walk(composer, is_ordered);
    if (handle) line(composer, "static %s;", ctype_declare(handle, "tk_h"));
    line(composer, "int tk_more = 1;");
    Step step = step_of(first);
    step.unless_ok = "tk_more = 0;";
    step.is_entry = !is_ordered;
    write_step(composer, step);
    line(composer, "for (int tk_step = 0; tk_more && tk_step < %d; tk_step++) {", LONGEST_WALK);
    step.method = next, step.name = next->name, step.call = &next->call;
    write_step(composer, step);
    line(composer, "}");
    if (first->closer) {
        line(composer, "static __typeof__(tk_h) tk_unopened;");
        line(composer, "if (memcmp(&tk_h, &tk_unopened, sizeof tk_h)) {");
        write_step(composer, (Step){.name = first->closer->name, .call = &first->closer->call});
        line(composer, "}");
    }
    close_walk(composer, first, is_ordered);
}

static void show_delivery(Composer *composer, const char *label, Delivery delivery) {
    const char *parameter = pool_format("tk_%zu", delivery.parameter + 1);
    if (!delivery.value) return;
    if (delivery.carrier) {
        const char *object = pool_format("%s%s", parameter, delivery.by_pointer ? "->" : ".");
        const char *length = pool_format("(size_t)%s%s", object, delivery.carrier->length->name);
        show_text(composer, label, FEATURE_BYTES,
                  pool_format("%s > 0 ? (const void *)%s%s : \"\"", length, object,
                              delivery.carrier->pointer->name),
                  length);
    } else if (delivery.value == &value_bytes) {
        const char *length = pool_format("(size_t)tk_%zu", delivery.parameter + 2);
        show_text(composer, label, FEATURE_BYTES,
                  pool_format("%s > 0 ? (const void *)%s : \"\"", length, parameter), length);
    } else {
        show_value(composer, label,
                   delivery.by_pointer ? pool_format("(*(%s *)%s)", delivery.value->spelling, parameter)
                                       : parameter,
                   delivery.value);
    }
}

/* Returns its name. */
static const char *define_visitor(Composer *composer, const Callback *callback, bool is_ordered) {
    const char *name = fresh_name(composer, "visit");
    const CType *result = callback->type->target;
    Names parameters = {0};
    EACH (parameter, callback->type->parameters)
        PUSH(parameters,
             ctype_declare(ctype_decayed(parameter), pool_format("tk_%zu", parameters.count + 1)));
    GString *body = composer->body;
    unsigned depth = composer->depth;
    composer->body = composer->functions, composer->depth = 0;
    line(composer, "static %s %s(%s) {", ctype_spelling(result), name,
         parameters.count ? names_join(parameters, ", ") : "void");
    for (size_t i = 0; i < parameters.count; i++) line(composer, "(void)tk_%zu;", i + 1);
    if (!is_ordered) line(composer, "tk_entry = 0;");
    show_delivery(composer, "key", callback->key);
    show_delivery(composer, "val", callback->value);
    if (!is_ordered) line(composer, "tk_end_entry();");
    if (!ctype_is(result, CTYPE_VOID)) line(composer, "return tk_answer;");
    line(composer, "}");
    composer->body = body, composer->depth = depth;
    return name;
}

/* Nothing says which answer of a callback means "go on". So both are given, and the longer walk counts. */
static void write_visit(Composer *composer, const Method *method) {
    bool is_ordered = has_order(composer),
         answers = !ctype_is(method->call.callback->type->target, CTYPE_VOID);
    const char *name = define_visitor(composer, method->call.callback, is_ordered);
    composer->tags |= FEATURE_CALLBACK;
    open_walk(composer, is_ordered);
    line(composer, "__typeof__(%s) *tk_cb = %s;", name, name);
    if (template_uses(method->call.template, "ud")) line(composer, "void *tk_ud = tk_tokens;");
    if (answers) line(composer, "for (tk_answer = 0; tk_answer < 2; tk_answer++) {");
    if (answers && !is_ordered) {
        line(composer, "tk_entries tk_before = tk_walked;");
        line(composer, "tk_walked = (tk_entries){0, 0};");
    }
    write_guarded(composer, step_of(method));
    if (answers && !is_ordered)
        line(composer, "if (tk_before.count > tk_walked.count) tk_walked = tk_before;");
    if (answers) line(composer, "}");
    close_walk(composer, method, is_ordered);
}

/* A block's address and usable size are the allocator's own business. What it holds is not. */
static void write_allocation(Composer *composer, const Method *alloc) {
    const Method *resize = usable_with_verb(composer->repertoire, "realloc", NULL),
                 *release = usable_with_verb(composer->repertoire, "release", NULL);
    size_t size = choose_amount(composer, call_role(&alloc->call, "n"), 1, LARGEST_BLOCK);
    bool is_sized = call_role(&alloc->call, "n");
    line(composer, "{");
    line(composer, "void *tk_block = 0;");
    line(composer, "size_t tk_block_size = %zu;", is_sized ? size : 0);
    Step step = step_of(alloc);
    step.amount = pool_format("%zu", size), step.if_ok = "tk_block = $blk;";
    write_guarded(composer, step);
    line(composer, "if (tk_block) {");
    if (method_zeroes(alloc)) show_text(composer, "block", FEATURE_BYTES, "tk_block", "tk_block_size");
    line(composer, "memset(tk_block, 'a' + %u, tk_block_size);", choose(composer, 26));
    if (resize && is_sized && choose(composer, 2)) {
        size = choose_amount(composer, call_role(&resize->call, "n"), 1, LARGEST_BLOCK);
        step = step_of(resize);
        step.amount = pool_format("%zu", size), step.if_ok = "tk_block = $blk, tk_resized = 1;";
        line(composer, "int tk_resized = 0;");
        write_guarded(composer, step);
        show_text(composer, "block", FEATURE_BYTES, "tk_block",
                  pool_format("tk_least(tk_block_size, %zu)", size));
        line(composer, "if (tk_resized) tk_block_size = %zu;", size);
    }
    if (release) write_guarded(composer, step_of(release));
    line(composer, "}");
    line(composer, "}");
}

static const Role *encoded_output(const Method *encode) {
    const Role *out = call_role(&encode->call, "out");
    return out && (role_has_parts(out) || out->value == &value_string) ? out : NULL;
}

/* The decoder gets only what the encoder of its own side wrote. */
static void write_round_trip(Composer *composer, const Method *encode) {
    const Method *decode = usable_with_verb(composer->repertoire, "decode", NULL);
    const Role *out = encoded_output(encode);
    if (!decode || !out) {
        write_guarded(composer, step_of(encode));
        return;
    }
    bool is_measured = out->carrier || template_uses_part(encode->call.template, "out", PART_LEN);
    line(composer, "{");
    line(composer, "static _Alignas(16) char tk_wire[%d + 1];", BUFFER_SIZE);
    line(composer, "size_t tk_wire_size = SIZE_MAX;");
    Step step = step_of(encode);
    step.if_ok = pool_format(
        "if ($out.ptr && (tk_wire_size = %s) < sizeof tk_wire) memcpy(tk_wire, $out.ptr, tk_wire_size);",
        is_measured ? "(size_t)$out.len" : pool_format("tk_length($out.ptr, %d)", BUFFER_SIZE));
    write_guarded(composer, step);
    line(composer, "if (tk_wire_size < sizeof tk_wire) {");
    step = step_of(decode);
    step.bytes = "(void *)tk_wire", step.length = "tk_wire_size";
    write_guarded(composer, step);
    line(composer, "}");
    line(composer, "}");
}

void write_move(Composer *composer, const Method *method) {
    Step step = step_of(method);
    if (method_is(method, "first seek")) {
        write_cursor(composer, method);
    } else if (method->call.callback) {
        write_visit(composer, method);
    } else if (method_is(method, "alloc")) {
        write_allocation(composer, method);
    } else if (method_is(method, "encode")) {
        write_round_trip(composer, method);
    } else if (method_is(method, "push pop peek") ||
               (method_is(method, "clear") && usable_with_verb(composer->repertoire, "push", NULL))) {
        write_queue_call(composer, method);
    } else {
        if (method_is(method, "bound"))
            step.amount =
                pool_format("%zu", choose_amount(composer, call_role(&method->call, "n"), 0, LONGEST_INPUT));
        write_guarded(composer, step);
    }
}
