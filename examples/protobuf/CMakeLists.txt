# Holds the code that protoc-c generates for a message to the checks of a codec.
cmake_minimum_required(VERSION 3.25)
project(protobuf_codec C)

find_package(Testkit REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
enable_testing()

add_custom_command(
  OUTPUT reading.pb-c.c reading.pb-c.h
  COMMAND "${PROTOC_C}" --c_out=. "-I${CMAKE_CURRENT_SOURCE_DIR}" reading.proto
  DEPENDS reading.proto
  COMMENT "Compiling reading.proto"
  VERBATIM)
add_library(reading reading.pb-c.c reading.pb-c.h)
target_include_directories(reading PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(reading PUBLIC protobuf-c)
testkit_add_codec(reading readings HEADER reading.tk.h)
