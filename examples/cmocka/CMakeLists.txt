# A stub in a cmocka test, with no Criterion in the program.
cmake_minimum_required(VERSION 3.25)
project(with_cmocka C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(mailer INTERFACE)
testkit_add_stub(mailer Mailer HEADER mailer.h)

add_executable(greeting_test greeting_test.c)
target_link_libraries(greeting_test PRIVATE mailer_Mailer_stub cmocka)
add_test(NAME greeting COMMAND greeting_test)
