# Holds the system's gdbm, unmodified, to the suite that a sidecar describes.
cmake_minimum_required(VERSION 3.25)
project(gdbm_suite C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(system_gdbm INTERFACE)
target_link_libraries(system_gdbm INTERFACE gdbm)
testkit_add_suite(system_gdbm gdbm HEADER gdbm.tk.h)
