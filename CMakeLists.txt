cmake_minimum_required(VERSION 3.25)
project(Testkit VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TESTKIT_CRITERION REQUIRED IMPORTED_TARGET criterion)

add_subdirectory(runtime)
add_subdirectory(tool)
