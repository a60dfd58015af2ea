# A library with requirements, wire fixtures and an audit page.
cmake_minimum_required(VERSION 3.25)
project(audited C)

find_package(Testkit REQUIRED)
enable_testing()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(flip flip.c flip.h)
testkit_add_codec(flip flip)
testkit_add_test(flip_test SOURCES flip_test.c LINK flip)
testkit_add_pkgdoc(flip)
testkit_add_checks()
