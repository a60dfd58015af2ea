# Would LMDB do for a program that uses gdbm? Its calls are recorded and replayed there, and shadowed live.
cmake_minimum_required(VERSION 3.25)
project(migration C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(old INTERFACE)
target_link_libraries(old INTERFACE gdbm)
add_library(new INTERFACE)
target_link_libraries(new INTERFACE lmdb)

testkit_add_proxy(old gdbm HEADER ../gdbm/gdbm.tk.h)
add_executable(visits visits.c)
target_link_libraries(visits PRIVATE old_gdbm_proxy)

testkit_add_replay(new lmdb HEADER ../lmdb/lmdb.tk.h TRACES traces)

testkit_add_differential_rollout(new lmdb HEADER ../lmdb/lmdb.tk.h)
add_test(NAME shadow COMMAND visits visits.db shadow $<TARGET_FILE:new_lmdb_differential_rollout>)
