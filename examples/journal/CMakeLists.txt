# Checks a library's enums and errors, and the error codes of the system's LMDB and SQLite.
cmake_minimum_required(VERSION 3.25)
project(journal C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(journal journal.c journal.h)
testkit_add_enum(journal Level Mode)
testkit_add_sentinel(journal JournalCode)

add_library(libraries INTERFACE)
target_link_libraries(libraries INTERFACE lmdb sqlite3)
testkit_add_sentinel(libraries lmdb sqlite HEADER libraries.tk.h)
