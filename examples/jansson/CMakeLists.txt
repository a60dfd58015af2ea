# Holds the system's jansson, unmodified, to the suites that two sidecars describe.
cmake_minimum_required(VERSION 3.25)
project(jansson_suite C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(system_jansson INTERFACE)
target_link_libraries(system_jansson INTERFACE jansson)
testkit_add_suite(system_jansson jansson HEADER jansson.tk.h)
testkit_add_suite(system_jansson document HEADER document.tk.h FIXTURE document_fixture.c)
