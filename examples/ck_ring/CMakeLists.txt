# Holds the ring of the system's Concurrency Kit, unmodified, to the model of a queue.
cmake_minimum_required(VERSION 3.25)
project(ck_ring_model C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(system_ck INTERFACE)
target_link_libraries(system_ck INTERFACE ck)
testkit_add_model(system_ck spsc mpmc HEADER ck_ring.tk.h)
