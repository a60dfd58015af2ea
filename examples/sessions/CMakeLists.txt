# A session store with two back ends, in memory and in an SQLite file, held to one suite.
cmake_minimum_required(VERSION 3.25)
project(sessions C)

find_package(Testkit REQUIRED)
find_package(SQLite3 REQUIRED)
enable_testing()

add_library(sessions sessions.h in_memory.c in_sqlite.c)
target_link_libraries(sessions PRIVATE SQLite::SQLite3)
testkit_add_suite(sessions Sessions FIXTURE sessions_fixture.c)
testkit_add_bench(sessions Sessions FIXTURE sessions_fixture.c)
testkit_add_checks()

option(SESSIONS_PLANT_BUG "Plant a bug in each back end, to see them caught" OFF)
if(SESSIONS_PLANT_BUG)
  target_compile_definitions(sessions PRIVATE SESSIONS_PLANT_BUG)
endif()
