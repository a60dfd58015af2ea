# A shop's orders, made for its tests by a builder.
cmake_minimum_required(VERSION 3.25)
project(orders C)

find_package(Testkit REQUIRED)
enable_testing()

add_library(shop order.c order.h)
target_include_directories(shop PUBLIC .)

testkit_add_builder(shop Order)
testkit_add_test(order_test SOURCES order_test.c LINK shop_Order_builder)
