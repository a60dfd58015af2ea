/* A working fake: answers calls from the reference implementation of the interface's model. */
#include "stub/parts.h"

#include "stub/fake_roles.h"
#include "stub/store.h"
#include "value/value.h"

#include <string.h>

enum { HANDLE_BYTES = 256 };

/* A family of functions has one container for each handle. */
static tk_store *store_for(tk_method_stub *method, const char *call) {
    tk_stub *stub = method->stub;
    unsigned receiver = stub->type->functions ? 0 : method->info->rules->fake->receiver;
    uint64_t handle = 0;
    if (receiver) {
        const tk_parameter *parameter = &method->info->parameters[receiver - 1];
        memcpy(&handle, call + parameter->offset,
               parameter->type->size < sizeof handle ? parameter->type->size : sizeof handle);
    }
    tk_store *store = stub->stores;
    while (store && store->handle != handle) store = store->next;
    if (store) return store;
    store = TK_STUB_NEW_PART(stub, tk_store);
    *store = (tk_store){.next = stub->stores, .handle = handle};
    return stub->stores = store;
}

static void construct(tk_stub *stub, tk_fake_call fake, const tk_fake_role *handle) {
    if (!handle->type) return;
    void *unique = tk_arena_alloc(&stub->arena, HANDLE_BYTES, 0);
    if (handle->type->kind == TK_KIND_POINTER)
        tk_fake_write(fake, handle, &unique);
    else
        tk_fake_write_number(fake, handle->whole, (long long)++stub->handles);
}

static const void *key_within(tk_fake_call fake, const tk_fake_method *model, const char *value) {
    const tk_type *type = model->value.type;
    const tk_field *field = type->fields;
    while (strcmp(field->name, model->key_field) != 0) field++;
    if (field->type->kind != TK_KIND_TEXT) return value + field->offset;
    char **string = tk_arena_alloc(fake.arena, sizeof(char *), 0);
    *string = memcpy(tk_arena_alloc(fake.arena, field->type->size + 1, 0), value + field->offset,
                     field->type->size);
    return string;
}

static long long give(tk_fake_call fake, const tk_fake_method *model, const tk_item *item,
                      long long otherwise) {
    if (!item) return otherwise;
    return tk_fake_write(fake, &model->output, item->value) ? model->ok : model->small;
}

static long long answer_as_map(tk_store *store, tk_fake_call fake, const tk_fake_method *model,
                               bool *succeeded) {
    const void *value = tk_fake_read(fake, &model->value);
    const void *key = model->key_field ? key_within(fake, model, value) : tk_fake_read(fake, &model->key);
    tk_item *item = tk_store_find(store, model->key.type, key);
    *succeeded = item;
    if (model->verb == TK_VERB_GET || model->verb == TK_VERB_HAS) return give(fake, model, item, model->miss);
    if (model->verb == TK_VERB_DEL) {
        if (item) tk_store_remove(store, item);
        return item || model->absent_ok ? model->ok : model->miss;
    }
    if (item && model->verb == TK_VERB_ADD) return model->exists;
    (item ? item : tk_store_add(store, model->key.type, key, fake.arena))->value = value;
    return model->ok;
}

static long long answer_as_queue(tk_store *store, tk_fake_call fake, const tk_fake_method *model,
                                 bool is_stack, bool *succeeded) {
    if (model->verb == TK_VERB_PUSH) {
        tk_store_add(store, NULL, NULL, fake.arena)->value = tk_fake_read(fake, &model->value);
        return model->ok;
    }
    tk_item *item = is_stack ? store->newest : store->oldest;
    long long status = give(fake, model, item, model->end);
    *succeeded = item;
    if (item && model->verb == TK_VERB_POP && status == model->ok) tk_store_remove(store, item);
    return status;
}

void tk_fake_answer(tk_method_stub *method, void *call) {
    const tk_stub_method *info = method->info;
    const tk_fake_method *model = info->rules->fake;
    tk_fake_call fake = {info, call, &method->stub->arena};
    tk_store *store = store_for(method, call);
    long long status = model->ok;
    bool succeeded = true;
    if (model->constructs) construct(method->stub, fake, &model->output);
    if (model->constructs || model->verb == TK_VERB_CLEAR || model->verb == TK_VERB_FREE)
        tk_store_clear(store);
    else if (model->verb == TK_VERB_COUNT)
        tk_fake_write_number(fake, model->output.whole, (long long)store->count);
    else if (model->verb >= TK_VERB_PUSH)
        status = answer_as_queue(store, fake, model, method->stub->type->is_stack, &succeeded);
    else
        status = answer_as_map(store, fake, model, &succeeded);
    unsigned result = info->parameter_count + 1U;
    bool result_is_output =
        model->output.whole == result || model->output.pointer == result || model->output.length == result;
    if (info->has_result && (!result_is_output || !succeeded || status != model->ok))
        tk_fake_write_number(fake, result, status);
}
