# A model with a fuzzer and a corpus.
cmake_minimum_required(VERSION 3.25)
project(names C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(names names.h names.c)
testkit_add_model(names Names)
