# A write-ahead log on a simulated disk that loses power.
cmake_minimum_required(VERSION 3.25)
project(wal C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(wal wal.c)
target_include_directories(wal PUBLIC .)
testkit_add_test(wal_test SOURCES wal_test.c LINK wal)

option(WAL_PLANT_BUG "Leave out the sync between a record and its commit, to see it caught" OFF)
option(WAL_PLANT_RENAME_BUG "Leave out the sync of the directory, to see it caught" OFF)
target_compile_definitions(wal PRIVATE $<$<BOOL:${WAL_PLANT_BUG}>:WAL_PLANT_BUG>
                                       $<$<BOOL:${WAL_PLANT_RENAME_BUG}>:WAL_PLANT_RENAME_BUG>)
