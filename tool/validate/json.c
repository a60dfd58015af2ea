/* Reading the JSON that build systems write. */
#include "validate/json.h"

static void release(gpointer json) { json_decref(json); }

json_t *json_of(const char *text) {
    json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    pool_defer(release, json);
    return json;
}

json_t *json_of_meson(const char *build_directory, const char *topic) {
    json_t *json =
        json_load_file(pool_format("%s/meson-info/intro-%s.json", build_directory, topic), 0, NULL);
    pool_defer(release, json);
    return json;
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return pool_string(text ? text : "");
}

Names json_texts_at(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    Names texts = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            PUSH(texts, pool_string(json_string_value(json_array_get(array, i))));
    return texts;
}
