# Tests of runtime/core.

testkit_unit_test(core_test SOURCES arena_test.c caller_test.c life_test.c random_test.c text_test.c tmpdir_test.c)
