# Holds the system's zlib, unmodified, to the checks of a codec: in one call, and as a stream in each direction.
cmake_minimum_required(VERSION 3.25)
project(zlib_codec C)

find_package(Testkit REQUIRED)
find_package(ZLIB REQUIRED)
enable_testing()

add_library(system_zlib INTERFACE)
target_link_libraries(system_zlib INTERFACE ZLIB::ZLIB)
testkit_add_codec(system_zlib zlib deflating inflating HEADER zlib.tk.h)
