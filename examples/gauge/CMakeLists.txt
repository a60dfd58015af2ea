# A stub of a static library, whose header includes a generated one, and committed output.
cmake_minimum_required(VERSION 3.25)
project(gauge C)

find_package(Testkit REQUIRED)
enable_testing()

add_custom_command(OUTPUT units.h COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/units.h.in" units.h
                   DEPENDS units.h.in COMMENT "Making units.h" VERBATIM)
add_library(gauge STATIC gauge.c gauge.h units.h)
target_include_directories(gauge PUBLIC "${PROJECT_BINARY_DIR}")

testkit_add_stub(gauge gauge.h WRAP OUTPUT_DIRECTORY gaugetest)
testkit_add_checks()

testkit_add_test(gauge_test SOURCES gauge_test.c LINK gauge_gauge_stub)
