/* Describes calls on a whole document, for the sweep that fails each allocation of each call in turn. The
 * subject is an array, and what a call makes is appended to it, where the fixture's `observe` sees it. */
#include <jansson.h>
#include <stdlib.h>

#define TEXT \
    "{\"name\": \"a string of more than sixteen bytes\", \"list\": [1, 2.5, true, null, {\"deep\": []}]}"

#define FIRST(array) json_array_get(array, 0)
#define SECOND(array) json_array_get(array, 1)
#define LIST(array) json_object_get(FIRST(array), "list")
#define NAME(array) json_object_get(FIRST(array), "a name of some length")

/* Eight items fill a new array, so the next one makes it grow. */
static inline json_t *full_array(void) {
    return json_pack("[{s:s, s:[i, f]}, {s:{s:b}}, iiiiii]", "a name of some length", "text", "list", 1, 2.5,
                     "list", "deep", 1, 3, 4, 5, 6, 7, 8);
}

//testkit:interface document self=(json_t *)
//testkit:status ok=0 nomem=-1
//testkit:subject array $self = full_array()
//testkit:op free  json_decref($self)

//testkit:op other json_array_append_new($self, json_deep_copy($self)); name deep_copy; atomic
//testkit:op other json_array_append_new($self, json_copy(LIST($self))); name copy_array; atomic
//testkit:op other json_array_append_new($self, json_pack("{s:s+, s:[f]}", "a", "b", "c", "d", 2.5)); name pack; atomic
//testkit:op other json_array_append_new($self, json_sprintf("%d items", 8)); name sprintf; atomic
//testkit:op other json_array_insert_new($self, 1, json_integer(9)); name insert; atomic
//testkit:op other json_array_extend($self, LIST($self)); name extend; atomic
//testkit:op other json_string_set(NAME($self), "another"); name string_set; atomic
//testkit:op other json_object_update(SECOND($self), FIRST($self)); name update
//testkit:op other json_object_update_recursive(SECOND($self), FIRST($self)); name update_recursive
//testkit:op other json_unpack(SECOND($self), "{s:{s:b !} !}", "list", "deep", &(int){0}); name unpack

/* The sweep finds a fault in each of these. Delete a `skip` to see it. */

//testkit:op other json_array_append_new($self, json_loads(TEXT, 0, NULL)); name loads; atomic
//testkit:skip out-of-memory "Jansson 2.14 drops a byte of a long token, and succeeds"
//testkit:op other $out = json_dumps($self, JSON_SORT_KEYS); name dumps; owned free; status ok=($out) nomem=(!$out)
//testkit:skip out-of-memory "Jansson 2.14 leaves out a key, and succeeds"
//testkit:op other json_array_append_new($self, json_copy(FIRST($self))); name copy_object; atomic
//testkit:skip out-of-memory "Jansson 2.14 leaves out a member, and succeeds"
//testkit:op other json_object_update_missing(SECOND($self), FIRST($self)); name update_missing
//testkit:skip out-of-memory "Jansson 2.14 leaves out a member, and succeeds"
