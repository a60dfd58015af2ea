# Holds two of SQLite's own implementations of sqlite3_io_methods, and one of ours, to one suite and one model.
# Then runs SQLite itself on a simulated disk that loses power.
cmake_minimum_required(VERSION 3.25)
project(sqlite_file C)

find_package(Testkit REQUIRED)
find_package(SQLite3 3.36 REQUIRED)
enable_testing()

add_library(files files.c heap_vfs.c)
target_link_libraries(files PUBLIC SQLite::SQLite3)
testkit_add_suite(files sqlite_file HEADER sqlite_file.tk.h FIXTURE sqlite_file_fixture.c)
testkit_add_model(files sqlite_bytes HEADER sqlite_bytes.tk.h)
testkit_add_test(power_test SOURCES power_test.c disk_vfs.c LINK SQLite::SQLite3)

option(HEAP_VFS_PLANT_BUG "Plant a bug in our VFS, to see it caught" OFF)
if(HEAP_VFS_PLANT_BUG)
  target_compile_definitions(files PRIVATE HEAP_VFS_PLANT_BUG)
endif()
