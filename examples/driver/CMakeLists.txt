# A sensor's driver, tested on the host against a stub of the hardware abstraction layer.
cmake_minimum_required(VERSION 3.25)
project(driver C)

find_package(Testkit REQUIRED)
enable_testing()

# The HAL has no implementation on the host: only its header.
add_library(hal INTERFACE)
target_include_directories(hal INTERFACE .)
add_library(sensor sensor.c)
target_link_libraries(sensor PUBLIC hal)

testkit_add_stub(hal hal.h)
testkit_add_test(sensor_test SOURCES sensor_test.c LINK sensor hal_hal_stub)
