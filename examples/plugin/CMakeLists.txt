# A plugin that the suite loads with dlopen, under the lifecycle checks.
cmake_minimum_required(VERSION 3.25)
project(plugin C)

find_package(Testkit REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

add_library(notes MODULE notes.c)
target_link_libraries(notes PRIVATE Threads::Threads)

# The suite knows only the header, and where the plugin is.
add_library(host INTERFACE)
target_compile_definitions(host INTERFACE NOTES_PATH="$<TARGET_FILE:notes>")
add_dependencies(host notes)
testkit_add_suite(host Plugin STRICT HEADER plugin.h FIXTURE plugin_fixture.c)

option(PLUGIN_PLANT_BUG "Leave a file behind when a write fails, to see that caught" OFF)
if(PLUGIN_PLANT_BUG)
  target_compile_definitions(notes PRIVATE PLUGIN_PLANT_BUG)
endif()
