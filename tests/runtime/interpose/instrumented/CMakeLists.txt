# The interposer by its own build rules, under the flags of a project that builds Testkit from source.
cmake_minimum_required(VERSION 3.25)
project(Instrumented LANGUAGES C)

set(runtime "${CMAKE_CURRENT_SOURCE_DIR}/../../../../runtime")
add_compile_definitions(_GNU_SOURCE)
include_directories("${runtime}" "${runtime}/include")

# Stands in for the one in runtime/CMakeLists.txt, which would also build all that is not under test here.
function(_testkit_runtime_library name output)
  add_library(testkit_${name} STATIC)
  set_target_properties(testkit_${name} PROPERTIES OUTPUT_NAME ${output})
endfunction()

_testkit_runtime_library(runtime testkit-runtime)
target_sources(testkit_runtime PRIVATE "${runtime}/core/own.c" "${runtime}/core/text.c")
add_subdirectory("${runtime}/interpose" interpose)

add_executable(probe ../probe.c)
target_link_libraries(probe PRIVATE testkit_malloc "${LIBRARY}" pthread ${CMAKE_DL_LIBS})
