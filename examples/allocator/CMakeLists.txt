# Holds the C library's allocator, and one of ours, to the model of an allocator.
cmake_minimum_required(VERSION 3.25)
project(allocator C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(pool pool.c)
testkit_add_model(pool Pool HEADER pool.h)

add_library(system_libc INTERFACE)
testkit_add_model(system_libc libc HEADER libc.tk.h)

option(POOL_PLANT_BUG "Plant a bug in our allocator, to see it caught" OFF)
if(POOL_PLANT_BUG)
  target_compile_definitions(pool PRIVATE POOL_PLANT_BUG)
endif()
