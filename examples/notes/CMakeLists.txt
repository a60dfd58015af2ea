# Smoke checks of a program with subcommands, and their golden files.
cmake_minimum_required(VERSION 3.25)
project(notes C)

find_package(Testkit REQUIRED)
enable_testing()

add_executable(notes notes.c)
testkit_add_smoke(notes)
