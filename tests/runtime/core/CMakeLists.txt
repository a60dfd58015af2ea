# Tests of runtime/core.

testkit_unit_test(
  core_test
  SOURCES arena_internals_test.c
          caller_internals_test.c
          life_internals_test.c
          random_internals_test.c
          text_internals_test.c
          tmpdir_internals_test.c)
