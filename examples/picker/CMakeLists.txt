# An ncurses program, tested in process and on a pseudo-terminal.
cmake_minimum_required(VERSION 3.25)
project(picker C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)
add_library(menu picker.c picker.h)
add_executable(picker main.c)
target_link_libraries(picker PRIVATE menu PkgConfig::CURSES)

find_package(Testkit REQUIRED COMPONENTS term)
enable_testing()
testkit_add_test(picker_test SOURCES picker_test.c LINK menu Testkit::term)
target_compile_definitions(picker_test PRIVATE PICKER="$<TARGET_FILE:picker>")
add_dependencies(picker_test picker)
