# The libraries that test programs link. Each folder adds its own sources.

# One static library, named lib<output>.a and known to users as Testkit::<name>.
function(_testkit_runtime_library name output)
  add_library(testkit_${name} STATIC)
  add_library(Testkit::${name} ALIAS testkit_${name})
  set_target_properties(testkit_${name} PROPERTIES OUTPUT_NAME ${output} EXPORT_NAME ${name}
                                                   POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(testkit_${name} PRIVATE _GNU_SOURCE)
  target_include_directories(
    testkit_${name}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>"
    PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
endfunction()

_testkit_runtime_library(runtime testkit-runtime)
target_link_libraries(testkit_runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

foreach(folder IN ITEMS core value primitives interpose subject stub suite runner)
  add_subdirectory(${folder})
endforeach()
