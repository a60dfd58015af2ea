/* Emits the recording of one method: its roles are rebuilt from the arguments, as a thunk would have them. */
#include "emit/proxy.h"

#include "emit/thunks.h"
#include "support/words.h"

const char *intercept_arguments(const Intercept *intercept) {
    Names arguments = {0};
    for (size_t i = 1; i <= intercept->type->parameters.count; i++)
        PUSH(arguments, pool_format("tk_a%zu", i));
    return names_join(arguments, ", ");
}

static const RoleUse *use_of(const Call *call, const char *role, RolePart part) {
    EACH (use, call->template->uses)
        if (same(use->role, role) && use->part == part && use_is_direct(call->template, use)) return use;
    return NULL;
}

static const char *source_of(const Call *call, const RoleUse *use) {
    return use == call->template->target ? "tk_ret" : pool_format("tk_a%zu", use->argument + 1);
}

bool role_is_recorded_as_bytes(const Call *call, const Role *role) {
    return has_parts(role) || (use_of(call, role->name, PART_LEN) && !use_of(call, role->name, PART_WHOLE));
}

static bool is_indirect(const Role *role, const RoleUse *use) {
    return use->addressed || role->by_pointer || (role->local && ctype_is(role->local, CTYPE_ARRAY));
}

/* A constant in the template picks the method, and an input that is not there fits none. */
static void emit_guards(Writer *writer, const Intercept *intercept, const Call *call) {
    Names arguments = call_arguments(call->template);
    if (!call->inferred) emit_blame(writer, call->at);
    emit(writer, "    if (1");
    for (size_t i = 0; i < arguments.count; i++) {
        const CType *type = ctype_decayed(intercept->type->parameters.items[i]);
        const char *text = g_strstrip(pool_copy(arguments.items[i], strlen(arguments.items[i]) + 1));
        bool is_comparable =
            ctype_is_integral(type) || ctype_is(type, CTYPE_FLOAT) || words_contain("NULL 0", text);
        if (is_comparable && !strchr(text, '$'))
            emit(writer, " && tk_a%z == (__typeof__(tk_a%z))(%s)", i + 1, i + 1, text);
    }
    EACH (role, call->roles) {
        const RoleUse *whole = use_of(call, role->name, PART_WHOLE);
        if (role->passing == PASS_INPUT && whole && is_indirect(role, whole))
            emit(writer, " && %s", source_of(call, whole));
    }
    emit(writer, ") {\n");
    if (!call->inferred) emit_unblame(writer);
}

static void emit_assignment(Writer *writer, const Call *call, const char *target, const char *value) {
    emit_expression(writer, call, pool_format("        %s = (__typeof__(%s))%s;\n", target, target, value));
}

static void emit_parts(Writer *writer, const Call *call, const Role *role, bool is_after) {
    static const char *const parts[] = {[PART_PTR] = "ptr", [PART_LEN] = "len", [PART_CAP] = "cap"};
    for (RolePart part = PART_PTR; part <= PART_CAP; part++) {
        const RoleUse *use = use_of(call, role->name, part);
        if (!use || (!has_parts(role) && part != PART_PTR)) continue;
        const char *source = source_of(call, use), *target = pool_format("$%s.%s", role->name, parts[part]);
        if (is_after != (use->addressed || use == call->template->target)) continue;
        emit_assignment(writer, call, target,
                        use->addressed ? pool_format("(%s ? *%s : 0)", source, source) : source);
    }
}

static void emit_whole(Writer *writer, const Role *role, const char *source) {
    if (role->local && ctype_is(role->local, CTYPE_RECORD))
        emit(writer, "        __builtin_memcpy((void *)tk_%s, &%s, sizeof *tk_%s);\n", role->name, source,
             role->name);
    else
        emit(writer, "        *tk_%s = (__typeof__(*tk_%s))%s;\n", role->name, role->name, source);
}

/* What a buffer holds at most: its `cap`, or the length that goes in. */
static void emit_capacity(Writer *writer, const Call *call, const Role *role) {
    const RoleUse *length = use_of(call, role->name, PART_LEN);
    bool has_capacity = use_of(call, role->name, PART_CAP), is_whole = use_of(call, role->name, PART_WHOLE);
    if (!has_capacity && !is_whole && (!length || length == call->template->target)) return;
    if (!has_capacity && length && length->addressed)
        emit(writer, "        tk_call.capacity = %s ? (size_t)*%s : 0;\n", source_of(call, length),
             source_of(call, length));
    else
        emit_expression(writer, call,
                        pool_format("        tk_call.capacity = (size_t)$%s.%s;\n", role->name,
                                    has_capacity ? "cap" : "len"));
    emit(writer, "        tk_call.has_capacity = 1;\n");
}

static void emit_local(Writer *writer, const Call *call, const Role *role) {
    const char *name = role->name;
    const RoleUse *whole = use_of(call, name, PART_WHOLE);
    bool is_own_type = role->carrier || !has_parts(role);
    emit(writer, "        %s;\n        __builtin_memset(&tk_%s_own, 0, sizeof tk_%s_own);\n",
         is_own_type ? ctype_declare(ctype_unqualified(role->local), pool_format("tk_%s_own", name))
                     : pool_format("tk_bytes tk_%s_own", name),
         name, name);
    emit(writer, "        __auto_type tk_%s = &tk_%s_own;\n", name, name);
    if (has_parts(role))
        emit(writer, "        tk_bytes *tk_%s_slot = %s;\n        (void)tk_%s_slot;\n", name,
             role->carrier ? "&(tk_bytes){0}" : pool_format("tk_%s", name), name);
    if (whole && whole != call->template->target && is_indirect(role, whole))
        emit(writer, "        if (%s) tk_%s = (__typeof__(tk_%s))%s;\n", source_of(call, whole), name, name,
             source_of(call, whole));
    else if (whole && whole != call->template->target)
        emit_whole(writer, role, source_of(call, whole));
    emit_parts(writer, call, role, false);
    if (role->passing == PASS_BUFFER) emit_capacity(writer, call, role);
}

/* The condition under which the caller has asked for the output, so that there is one. */
static const char *presence_of(const Call *call, const Role *role) {
    Names pointers = {0};
    EACH (use, call->template->uses)
        if (same(use->role, role->name) && use_is_direct(call->template, use) &&
            use != call->template->target &&
            (use->addressed || (use->part == PART_WHOLE && role->by_pointer) ||
             (use->part == PART_PTR && role->passing == PASS_BUFFER)))
            PUSH(pointers, source_of(call, use));
    return pointers.count ? names_join(pointers, " && ") : "1";
}

static const char *length_of(const Call *call, const Role *role) {
    const RoleUse *length = use_of(call, role->name, PART_LEN);
    if (!has_parts(role)) return source_of(call, length);
    if (role->passing != PASS_BUFFER) return pool_format("$%s.len", role->name);
    bool is_told = use_of(call, role->name, PART_WHOLE) ||
                   (length && (length->addressed || length == call->template->target));
    if (!is_told && role->value != &value_string) return NULL;
    return is_told ? pool_format("$%s.len", role->name)
                   : "tk_call.has_capacity ? tk_call.capacity : (size_t)-1";
}

static void emit_value(Writer *writer, const Call *call, const Role *role, size_t index) {
    const char *name = role->name, *value = pool_format("tk_%s", name);
    if (role_is_recorded_as_bytes(call, role)) {
        const char *length = length_of(call, role);
        if (!length) return;
        emit_expression(writer, call,
                        pool_format("        tk_bytes tk_%s_bytes = {(void *)$%s.ptr, (size_t)(%s), 0};\n",
                                    name, name, length));
        emit(writer, "        tk_values[%z] = %s ? tk_proxy_bytes(&tk_call, &tk_%s_bytes, %s, %s) : 0;\n",
             index,
             role->passing == PASS_INPUT
                 ? "1"
                 : pool_format("tk_class == TK_STATUS_OK && %s", presence_of(call, role)),
             name, role->passing == PASS_BUFFER ? "1" : "0", role->value == &value_string ? "1" : "0");
        return;
    }
    if (role->passing == PASS_POINTER) value = pool_format("*tk_%s", name);
    if (role->passing != PASS_POINTER && value_is_number(role->value))
        value = pool_format("&(%s){(%s)*tk_%s}", role->value->spelling, role->value->spelling, name);
    emit(writer, "        tk_values[%z] = %s ? %s : 0;\n", index,
         role->passing == PASS_INPUT ? "1"
                                     : pool_format("tk_class == TK_STATUS_OK && %s", presence_of(call, role)),
         value);
}

static void emit_surrounding(Writer *writer, const Call *call, const char *role) {
    const RoleUse *use = use_of(call, role, PART_WHOLE);
    if (!use || use == call->template->target) return;
    const char *source = source_of(call, use);
    if (use->addressed && same(role, "err"))
        emit(writer, "        __auto_type tk_err = %s ? %s : &(__typeof__(*%s)){0};\n", source, source,
             source);
    else
        emit(writer, "        __auto_type tk_%s = %s%s;\n", role, use->addressed ? "" : "&", source);
    emit(writer, "        (void)tk_%s;\n", role);
}

/* What a call makes has no meaning before it. */
static void emit_handle(Writer *writer, const Method *method, bool is_after) {
    const Call *call = &method->call;
    const RoleUse *use = use_of(call, call->block ? "blk" : "h", PART_WHOLE),
                  *target = call->template->target;
    if (!use && call->block) use = use_of(call, "blk", PART_PTR);
    if (call->block && is_after && use_of(call, "out", PART_WHOLE)) use = use_of(call, "out", PART_WHOLE);
    if (!use || (!call->block && !call->handle_type)) return;
    bool makes =
        use == target || (use->addressed && !method->shares_handle &&
                          (method_is(method, "begin first seek alloc") || method->acquire == method));
    if (is_after && use == target && !call->block)
        emit(writer, "        __auto_type tk_h = &tk_ret;\n        (void)tk_h;\n");
    if (makes && !is_after) return;
    const char *source = source_of(call, use);
    emit(writer, "        tk_call.handle = %s%s;\n        tk_call.handle_size = sizeof %s%s;\n",
         use->addressed ? "" : "&", source, use->addressed ? "*" : "", source);
    const RoleUse *size = call->block && !is_after ? use_of(call, "blk", PART_LEN) : NULL;
    if (size) emit(writer, "        tk_call.block_size = %s;\n", source_of(call, size));
}

void emit_recorded_call(Writer *writer, const Intercept *intercept, const Method *method, const char *entry) {
    const Call *call = &method->call;
    bool has_result = intercept_has_result(intercept);
    emit_guards(writer, intercept, call);
    emit(writer,
         "        const void *tk_values[%z] = {0};\n        tk_call.method = &%s;\n        tk_call.values = "
         "tk_values;\n",
         call->roles.count + 1, entry);
    emit_surrounding(writer, call, "self");
    emit_surrounding(writer, call, "h");
    if (call->error_type) emit_surrounding(writer, call, "err");
    for (size_t i = 0; i < call->roles.count; i++) {
        emit_local(writer, call, call->roles.items[i]);
        if (call->roles.items[i]->passing == PASS_INPUT) emit_value(writer, call, call->roles.items[i], i);
    }
    EACH (role, call->roles)
        if (role->passing != PASS_INPUT && !same(presence_of(call, role), "1"))
            emit(writer, "        if (!(%s)) tk_call.has_null_output = 1;\n", presence_of(call, role));
    emit_handle(writer, method, false);
    emit(writer, "        tk_proxy_begin(&tk_call);\n        %stk_real(%s);\n",
         has_result ? "__auto_type tk_ret = " : "", intercept_arguments(intercept));
    EACH (role, call->roles) {
        const RoleUse *whole = use_of(call, role->name, PART_WHOLE);
        if (whole && whole == call->template->target) emit_whole(writer, role, "tk_ret");
        emit_parts(writer, call, role, true);
    }
    emit_handle(writer, method, true);
    if (call->block)
        emit(writer, "        const tk_bytes *tk_blk = &(tk_bytes){tk_call.handle ? *(void *const "
                     "*)tk_call.handle : 0, tk_call.block_size, 0};\n        (void)tk_blk;\n");
    emit(writer, "    ");
    emit_classification(writer, call);
    for (size_t i = 0; i < call->roles.count; i++)
        if (call->roles.items[i]->passing != PASS_INPUT) emit_value(writer, call, call->roles.items[i], i);
    if (shows_result(call))
        emit(writer, "        tk_call.has_result = 1;\n        tk_call.result = (long long)tk_ret;\n");
    emit(writer, "        tk_proxy_end(&tk_call, tk_class);\n        return%s;\n    }\n",
         has_result ? " tk_ret" : "");
}
