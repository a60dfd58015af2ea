# The runtime and its unit tests, compiled by clang with a counter for each region of code.
#
# Much of the runtime runs in workers that crash, are killed or leave through _exit, thousands in a test. gcov would
# lose their counts, or spend most of the run on saving them. Clang can keep its counters in a shared file instead.
cmake_minimum_required(VERSION 3.25)
project(TestkitCounted C)
set(CMAKE_C_STANDARD 11)

find_package(Threads REQUIRED)
include(../../cmake/project/Criterion.cmake)
include(../../cmake/project/Vterm.cmake)
add_subdirectory(../../runtime runtime)
foreach(library IN ITEMS runtime malloc testkit term)
  target_compile_options(testkit_${library} PRIVATE -fprofile-instr-generate -fcoverage-mapping
    "SHELL:-mllvm -runtime-counter-relocation" "-include${PROJECT_SOURCE_DIR}/counters.h")
endforeach()

# Clang's profile library goes into the runtime's archive, so that the tests link as they always do. Its functions are
# made local, or the runtime would take each program for a user's coverage build.
add_library(counters OBJECT counters.c)
target_compile_definitions(counters PRIVATE "COUNTS_FOLDER=\"${PROJECT_BINARY_DIR}/counts\"")
set_target_properties(counters PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_custom_command(
  OUTPUT counters.o
  COMMAND "${CMAKE_C_COMPILER}" -r -fprofile-instr-generate $<TARGET_OBJECTS:counters> -o counters.o
  COMMAND "${CMAKE_OBJCOPY}" -G __llvm_profile_runtime -G __llvm_profile_counter_bias counters.o
  DEPENDS $<TARGET_OBJECTS:counters>
  COMMENT "Joining the profile library"
  VERBATIM)
add_custom_target(joined_counters DEPENDS counters.o)
add_dependencies(testkit_runtime joined_counters)
target_sources(testkit_runtime PRIVATE "${PROJECT_BINARY_DIR}/counters.o")

enable_testing()
add_subdirectory(.. tests)
