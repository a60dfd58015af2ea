/* What a report calls the test program. */
#include "interpose/heap.h"

#include <testkit/criterion.h>

TK_TEST(caller, is_in_the_real_executable_also_for_a_worker) {
    tk_text place = {0};
    tk_heap_describe_caller(__builtin_return_address(0), &place);
    tk_defer(t, NULL, place.data);
    tk_contains(t, place.data, "core_test+0x");
}
