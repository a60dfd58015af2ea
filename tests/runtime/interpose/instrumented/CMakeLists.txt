# The interposer by its own build rules, under the flags of a project that builds Testkit from source.
cmake_minimum_required(VERSION 3.25)
project(Instrumented LANGUAGES C)

set(runtime "${CMAKE_CURRENT_SOURCE_DIR}/../../../../runtime")
add_compile_definitions(_GNU_SOURCE)
include_directories("${runtime}" "${runtime}/include")

# runtime/CMakeLists.txt would also build all that is not under test here.
include("${runtime}/../cmake/project/Sources.cmake")
add_library(testkit_runtime STATIC "${runtime}/core/own.c" "${runtime}/core/text.c")
_testkit_add_listed_sources(testkit_runtime "${runtime}/interpose/sources.txt")
add_library(testkit_malloc STATIC)
_testkit_add_listed_sources(testkit_malloc "${runtime}/interpose/malloc-sources.txt")
target_link_libraries(testkit_malloc PUBLIC testkit_runtime)

add_executable(probe ../probe.c)
target_link_libraries(probe PRIVATE testkit_malloc "${LIBRARY}" pthread ${CMAKE_DL_LIBS})
