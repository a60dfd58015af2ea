# Tests of runtime/interpose. test_toolchains.py covers other compilers, linkers and allocators.

testkit_unit_test(heap_test SOURCES heap_internals_test.c)
