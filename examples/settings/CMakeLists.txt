# Contracts about failure, a fixture that makes a dependency fail, and a suite that also runs through a stub.
cmake_minimum_required(VERSION 3.25)
project(settings C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(settings settings.h settings.c)
testkit_add_stub(settings Disk)
testkit_add_stub(settings Settings)
testkit_add_suite(settings Settings STRICT FIXTURE settings_fixture.c LINK settings_Disk_stub settings_Settings_stub)

option(SETTINGS_PLANT_BUG "Change a value before the disk has it, to see that caught" OFF)
if(SETTINGS_PLANT_BUG)
  target_compile_definitions(settings PRIVATE SETTINGS_PLANT_BUG)
endif()
