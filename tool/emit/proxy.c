/* Emits a recording proxy. Plain functions are wrapped by the linker. A table's members are replaced in
 * place, so each gets the receiver that it always got; a set of small functions for each implementation tells
 * which to go on to. */
#include "emit/proxy.h"

#include "emit/descriptors.h"
#include "emit/tables.h"
#include "support/words.h"

enum { IMPLEMENTATIONS = 8 };

static const char *attach_declaration(const Proxy *proxy) {
    return pool_format("_Bool %s_proxy_attach(%s)", proxy->prefix,
                       ctype_declare(ctype_pointer_to(proxy->object), "tk_self"));
}

const GString *emit_proxy_header(Proxies proxies, const OutputNames *names) {
    Writer *writer = writer_new(names->header, "proxy", names->include);
    const char *guard = constant_name(names->header);
    emit(writer, "#ifndef TK_%s\n#define TK_%s\n\n#include \"%s\"\n\n#include <testkit/recorder.h>\n\n",
         guard, guard, names->include);
    EACH (proxy, proxies) {
        emit(writer,
             "/* From now on the calls go to this recorder as well; NULL ends that. */\nvoid "
             "%s_proxy_record(tk_recorder *tk_to);\n\n",
             proxy->prefix);
        if (proxy->object)
            emit(writer,
                 "/* Makes an instance's calls pass through the proxy. False if %u other implementations do "
                 "already. */\n%s;\n\n",
                 IMPLEMENTATIONS, attach_declaration(proxy));
    }
    emit(writer, "#endif\n");
    return writer->text;
}

static const char *emit_roles(Writer *writer, const Call *call) {
    Names types = {0};
    EACH (role, call->roles)
        PUSH(types, emit_type(writer, role_is_recorded_as_bytes(call, role) ? &value_bytes : role->value));
    size_t start = writer->text->len;
    for (size_t i = 0; i < types.count; i++)
        emit(writer, "    {.name = %q, .type = &%s, .passing = TK_PASS_%s},\n", call->roles.items[i]->name,
             types.items[i], call->roles.items[i]->passing == PASS_INPUT ? "INPUT" : "OUTPUT");
    return types.count ? emit_shared_array(writer, start, "tk_role", "roles") : "0";
}

static const char *emit_entry(Writer *writer, const Proxy *proxy, const Method *method) {
    const char *roles = emit_roles(writer, &method->call),
               *name = writer_identifier(writer, "method", proxy->interface->name, method->name);
    emit(writer,
         "static const tk_method %s = {.name = %q, .verb = TK_VERB_%s,%s .call = {.roles = %s, .role_count = "
         "%z}};\n",
         name, method->name, constant_name(method->verb ? method->verb->name : "other"),
         method->nature == NATURE_READS ? " .nature = TK_NATURE_READS," : "", roles,
         method->call.roles.count);
    return name;
}

static const char *declaration_of(const Intercept *intercept, const char *name, const char *first) {
    Names parameters = {0};
    if (first) PUSH(parameters, first);
    for (size_t i = 0; i < intercept->type->parameters.count; i++)
        PUSH(parameters, ctype_declare(ctype_decayed(intercept->type->parameters.items[i]),
                                       pool_format("tk_a%zu", i + 1)));
    return ctype_declare(
        intercept->type->target,
        pool_format("%s(%s)", name, parameters.count ? names_join(parameters, ", ") : "void"));
}

static const char *pointer_declaration(const Intercept *intercept, const char *name) {
    return declaration_of(intercept, pool_format("(*%s)", name), NULL);
}

/* Zero stands for no instance, so a number counts from one. */
static void emit_instance(Writer *writer, const char *value, const CType *type) {
    emit(writer, "    tk_call.instance = (uintptr_t)%s%s;\n", value, ctype_is_integral(type) ? " + 1" : "");
}

static void emit_construction(Writer *writer, const Intercept *intercept) {
    bool has_result = intercept_has_result(intercept);
    emit(writer, "    tk_proxy_begin_construction();\n    %stk_real(%s);\n",
         has_result ? "__auto_type tk_ret = " : "", intercept_arguments(intercept));
    size_t number = intercept->receiver;
    const CType *type = number ? intercept->type->parameters.items[number - 1] : intercept->type->target;
    if (intercept->has_receiver_address)
        emit_instance(writer, pool_format("(tk_a%zu ? *tk_a%zu : 0)", number, number),
                      ctype_pointee(ctype_decayed(type)));
    else
        emit_instance(writer, number ? pool_format("tk_a%zu", number) : "tk_ret", type);
    emit(writer, "    tk_proxy_end_construction(&tk_call);\n%s}\n\n",
         has_result ? "    return tk_ret;\n" : "");
}

/* The function that all calls of the intercept come to, with the real one as its first argument. */
static void emit_passage(Writer *writer, const Proxy *proxy, const Intercept *intercept) {
    Names entries = {0};
    EACH (method, intercept->methods) PUSH(entries, emit_entry(writer, proxy, method));
    const char *arguments = intercept_arguments(intercept), *prefix = proxy->prefix;
    bool has_result = intercept_has_result(intercept);
    const char *pass_on =
        pool_format(has_result ? "return tk_real(%s);" : "{ tk_real(%s); return; }", arguments);
    emit(writer,
         "\nstatic %s {\n    tk_recorder *tk_to = __atomic_load_n(&tk_%s_recorder, __ATOMIC_ACQUIRE);\n    "
         "if (!tk_proxy_is_on(tk_to)) %s\n",
         declaration_of(intercept, pool_format("tk_%s_through_%s", prefix, intercept->name),
                        pointer_declaration(intercept, "tk_real")),
         prefix, pass_on);
    emit(writer,
         "    tk_proxy_call tk_call = {.recorder = tk_to, .interface = &tk_%s_interface, .function = %q};\n",
         prefix, intercept->name);
    if (intercept->constructs) {
        emit_construction(writer, intercept);
        return;
    }
    if (intercept->receiver)
        emit_instance(writer, pool_format("tk_a%zu", intercept->receiver),
                      intercept->type->parameters.items[intercept->receiver - 1]);
    for (size_t i = 0; i < entries.count; i++)
        emit_recorded_call(writer, intercept, intercept->methods.items[i], entries.items[i]);
    if (intercept->only_reads)
        emit(writer, "    %s\n}\n\n", pass_on);
    else
        emit(writer,
             "    tk_proxy_begin(&tk_call);\n    %stk_real(%s);\n    tk_proxy_end(&tk_call, "
             "TK_STATUS_FAILURE);\n%s}\n\n",
             has_result ? "__auto_type tk_ret = " : "", arguments, has_result ? "    return tk_ret;\n" : "");
}

static void emit_forwarder(Writer *writer, const Proxy *proxy, const Intercept *intercept, const char *name,
                           const char *real) {
    emit(writer, "%s { %stk_%s_through_%s(%s%s%s); }\n", declaration_of(intercept, name, NULL),
         intercept_has_result(intercept) ? "return " : "", proxy->prefix, intercept->name, real,
         intercept->type->parameters.count ? ", " : "", intercept_arguments(intercept));
}

static void emit_wrappers(Writer *writer, const Proxy *proxy) {
    EACH (intercept, proxy->intercepts) {
        const char *real = pool_format("__real_%s", intercept->name),
                   *wrapper = pool_format("__wrap_%s", intercept->name);
        emit(writer, "%s;\n%s;\n", declaration_of(intercept, real, NULL),
             declaration_of(intercept, wrapper, NULL));
        emit_forwarder(writer, proxy, intercept, wrapper, real);
    }
}

static void emit_sets(Writer *writer, const Proxy *proxy) {
    const char *prefix = proxy->prefix;
    emit(writer, "typedef struct {\n    const void *tk_table;\n");
    EACH (intercept, proxy->intercepts)
        emit(writer, "    %s;\n", pointer_declaration(intercept, pool_format("tk_of_%s", intercept->name)));
    emit(writer, "} tk_%s_set;\n\nstatic tk_%s_set tk_%s_reals[%u];\n\n", prefix, prefix, prefix,
         IMPLEMENTATIONS);
    for (unsigned set = 0; set < IMPLEMENTATIONS; set++)
        EACH (intercept, proxy->intercepts) {
            emit(writer, "static ");
            emit_forwarder(writer, proxy, intercept, pool_format("tk_%s_%u_%s", prefix, set, intercept->name),
                           pool_format("tk_%s_reals[%u].tk_of_%s", prefix, set, intercept->name));
        }
    emit(writer, "\nstatic const tk_%s_set tk_%s_fronts[] = {\n", prefix, prefix);
    for (unsigned set = 0; set < IMPLEMENTATIONS; set++) {
        emit(writer, "    {0");
        EACH (intercept, proxy->intercepts) emit(writer, ", tk_%s_%u_%s", prefix, set, intercept->name);
        emit(writer, "},\n");
    }
    emit(writer, "};\n\n");
}

/* A table that is pointed to may be constant and shared, so the object gets a pointer to a copy. */
static void emit_attach(Writer *writer, const Proxy *proxy) {
    const char *prefix = proxy->prefix, *path = proxy->path, *link = proxy->link;
    emit(writer, "%s {\n    static size_t tk_count;\n    const tk_%s_set tk_own = {%s",
         attach_declaration(proxy), prefix, link ? pool_format("tk_self->%s", link) : "0");
    EACH (intercept, proxy->intercepts) emit(writer, ", tk_self->%s%s", path, intercept->name);
    emit(writer, "};\n    for (size_t tk_set = 0; tk_set < %u; tk_set++)\n        if (0", IMPLEMENTATIONS);
    EACH (intercept, proxy->intercepts)
        emit(writer, " || tk_own.tk_of_%s == tk_%s_fronts[tk_set].tk_of_%s", intercept->name, prefix,
             intercept->name);
    emit(writer,
         ") return 1;\n    tk_proxy_lock();\n    size_t tk_set = 0;\n"
         "    while (tk_set < tk_count && __builtin_memcmp(&tk_%s_reals[tk_set], &tk_own, sizeof tk_own)) "
         "tk_set++;\n"
         "    const _Bool tk_fits = tk_set < %u, tk_is_new = tk_fits && tk_set == tk_count;\n"
         "    if (tk_is_new) tk_%s_reals[tk_count++] = tk_own;\n",
         prefix, IMPLEMENTATIONS, prefix);
    if (link)
        emit(writer,
             "    static union { char tk_writable; __typeof__(*tk_self->%s) tk_table; } tk_copies[%u];\n"
             "    if (tk_is_new) __builtin_memcpy((void *)&tk_copies[tk_set], (const void *)tk_self->%s, "
             "sizeof *tk_self->%s);\n",
             link, IMPLEMENTATIONS, link, link);
    EACH (intercept, proxy->intercepts)
        emit(writer,
             "    if (%s && tk_own.tk_of_%s) __builtin_memcpy((void *)&%s%s, &tk_%s_fronts[tk_set].tk_of_%s, "
             "sizeof tk_own.tk_of_%s);\n",
             link ? "tk_is_new" : "tk_fits", intercept->name,
             link ? "tk_copies[tk_set].tk_table." : pool_format("tk_self->%s", path), intercept->name, prefix,
             intercept->name, intercept->name);
    if (link)
        emit(writer,
             "    if (tk_fits) __builtin_memcpy((void *)&tk_self->%s, &(const void *){&tk_copies[tk_set]}, "
             "sizeof(void *));\n",
             link);
    emit(writer, "    tk_proxy_unlock();\n    return tk_fits;\n}\n\n");
}

const GString *emit_proxy_source(Proxies proxies, const OutputNames *names) {
    Writer *writer = writer_new(names->source, "proxy", names->include);
    emit(writer, "#include \"%s\"\n\n#include <testkit/proxy_tables.h>\n\nTK_GENERATED_BEGIN\n\n",
         names->header);
    EACH (proxy, proxies) {
        const char *prefix = proxy->prefix;
        emit(writer, "static const tk_interface tk_%s_interface = {.name = %q,", prefix,
             proxy->interface->name);
        emit_trace_rules(writer, proxy->interface);
        emit(writer,
             "};\nstatic tk_recorder *tk_%s_recorder;\n\n"
             "void %s_proxy_record(tk_recorder *tk_to) { __atomic_store_n(&tk_%s_recorder, tk_to, "
             "__ATOMIC_RELEASE); }\n\n",
             prefix, prefix, prefix);
        EACH (intercept, proxy->intercepts) emit_passage(writer, proxy, intercept);
        if (proxy->object) emit_sets(writer, proxy);
        (proxy->object ? emit_attach : emit_wrappers)(writer, proxy);
    }
    emit(writer, "\nTK_GENERATED_END\n");
    return writer->text;
}

const GString *emit_proxy_wrap_options(Proxies proxies) {
    GString *text = pool_text();
    EACH (proxy, proxies)
        EACH (intercept, proxy->intercepts)
            if (!proxy->object)
                g_string_append_printf(text, "--wrap=%s --undefined=%s\n", intercept->name, intercept->name);
    return text;
}
