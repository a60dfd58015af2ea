/* Values for a method's inputs. */
#include "subject/sample.h"

#include "value/value.h"

enum { SAMPLE_NUMBERS = 1000 };

static tk_generator generator_for(tk_instance *instance, const tk_role *role) {
    return (tk_generator){role->type, role->domain, &instance->t->random, &instance->arena};
}

void *tk_sample_plain(tk_instance *instance, const tk_role *role) {
    tk_generator generator = generator_for(instance, role);
    void *value = tk_value_new(role->type, generator.arena);
    if (!role->sample) {
        tk_value_plain(&generator, value);
        return value;
    }
    /* The function may hand out the same buffer next time. */
    void *lent = tk_value_new(role->type, generator.arena);
    role->sample(tk_random_between(generator.random, 0, SAMPLE_NUMBERS - 1), lent);
    tk_value_copy(role->type, role->domain, lent, value, generator.arena);
    return value;
}

void *tk_sample_edge(tk_instance *instance, const tk_role *role, size_t index) {
    tk_generator generator = generator_for(instance, role);
    void *value = tk_value_new(role->type, generator.arena);
    return !role->sample && tk_value_edge(&generator, index, value) ? value : NULL;
}

void *tk_sample_relative(tk_instance *instance, const tk_role *role, const void *value, size_t index) {
    tk_generator generator = generator_for(instance, role);
    void *relative = tk_value_new(role->type, generator.arena);
    return !role->sample && tk_value_relative(&generator, value, index, relative) ? relative : NULL;
}
