# Holds the system's lmdb, unmodified, to a suite and to a model with cursors and transactions.
cmake_minimum_required(VERSION 3.25)
project(lmdb_suite C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(system_lmdb INTERFACE)
target_link_libraries(system_lmdb INTERFACE lmdb)
testkit_add_suite(system_lmdb lmdb HEADER lmdb.tk.h)
testkit_add_model(system_lmdb transactions HEADER transactions.tk.h)
