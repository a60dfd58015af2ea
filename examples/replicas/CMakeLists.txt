# A store on three replicas, simulated under partitions and crashes.
cmake_minimum_required(VERSION 3.25)
project(replicas C)

find_package(Testkit REQUIRED)
enable_testing()

option(REPLICAS_PLANT_BUG "Let a read skip its second round" OFF)

add_library(replicas replicas.c replicas.h)
target_include_directories(replicas PUBLIC .)
if(REPLICAS_PLANT_BUG)
  target_compile_definitions(replicas PRIVATE REPLICAS_PLANT_BUG)
endif()

testkit_add_test(replicas_test SOURCES replicas_test.c LINK replicas)
