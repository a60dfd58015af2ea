# A library with two implementations of one interface, and the suite that holds both to it.
cmake_minimum_required(VERSION 3.25)
project(store C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(store store.h hashed.c sorted.c)
testkit_add_suite(store Store FIXTURE store_fixture.c)
testkit_add_model(store Store)

option(STORE_PLANT_BUG "Plant a bug in the sorted store, to see it caught" OFF)
if(STORE_PLANT_BUG)
  target_compile_definitions(store PRIVATE STORE_PLANT_BUG)
endif()
