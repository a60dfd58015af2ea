# A cache in front of a database, simulated with that database as a stub.
cmake_minimum_required(VERSION 3.25)
project(scores C)

find_package(Testkit REQUIRED)
enable_testing()

set(SCORES_PLANT_BUG 0 CACHE STRING "Plant bug 1 or 2, to see it caught")

add_library(scores scores.c scores.h database.h)
target_include_directories(scores PUBLIC .)
target_compile_definitions(scores PRIVATE SCORES_PLANT_BUG=${SCORES_PLANT_BUG})

testkit_add_stub(scores Database)
testkit_add_sim(scores Scores FIXTURE scores_fixture.c LINK scores_Database_stub)
testkit_add_chaos(scores Scores FIXTURE scores_fixture.c LINK scores_Database_stub)
