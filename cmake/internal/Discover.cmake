# Makes a test program, and each test in it a CTest test.
#
# After linking, scripts/ListTests.cmake asks the program for its tests. When CTest starts,
# scripts/RegisterTests.cmake adds them. So a new label or timeout needs no build.

include("${CMAKE_CURRENT_LIST_DIR}/Quote.cmake")

# An executable with Testkit's main.
function(_testkit_add_program program sources libraries)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE ${libraries} Testkit::testkit)
  target_compile_features(${program} PRIVATE c_std_11)
endfunction()

# The target testkit_programs builds every test program, so that their tests can be listed.
function(_testkit_need_programs_target)
  if(NOT TARGET testkit_programs)
    add_custom_target(testkit_programs)
  endif()
endfunction()

# Registers the tests of `program`, with `prefix` before each name. Until it is built, a failing test with
# `placeholder_labels` stands in for them. Reads arg_LABELS, arg_TIMEOUT and arg_STRICT.
function(_testkit_discover program prefix placeholder_labels)
  set(emulator "")
  if(CMAKE_CROSSCOMPILING)
    get_property(emulator TARGET ${program} PROPERTY CROSSCOMPILING_EMULATOR)
    if(NOT emulator)
      _testkit_register_program(${program} "" "${placeholder_labels}"
                                "It is for another machine, and CMAKE_CROSSCOMPILING_EMULATOR is not set.")
      return()
    endif()
  endif()
  cmake_path(SET scripts NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${program}.testkit")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(listing "${work}/tests$<${multi_config}:-$<LOWER_CASE:$<CONFIG>>>.cmake")
  add_custom_command(
    TARGET ${program}
    POST_BUILD
    BYPRODUCTS "${listing}"
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>" "-DEMULATOR=${emulator}"
            "-DLISTING=${listing}" -P "${scripts}/ListTests.cmake"
    VERBATIM)
  _testkit_need_programs_target()
  add_dependencies(testkit_programs ${program})
  _testkit_register_program(${program} "${prefix}" "${placeholder_labels}" "")
endfunction()

# Has CTest read the listing of `program`. With an `obstacle`, one skipped test gives that as its reason instead.
function(_testkit_register_program program prefix placeholder_labels obstacle)
  cmake_path(SET scripts NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${program}.testkit")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  _testkit_run_options(options ctest_timeout)
  set(labels "${arg_LABELS}")
  set(code "")
  foreach(setting IN ITEMS program prefix work multi_config labels placeholder_labels options ctest_timeout obstacle)
    _testkit_escape("${${setting}}" value)
    string(APPEND code "set(testkit_${setting} \"${value}\")\n")
  endforeach()
  _testkit_escape("${CMAKE_COMMAND}" cmake)
  _testkit_escape("${scripts}" scripts)
  file(WRITE "${work}/register.cmake"
       "${code}set(testkit_cmake \"${cmake}\")\ninclude(\"${scripts}/RegisterTests.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${work}/register.cmake")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _testkit_expect_testing ${program})")
endfunction()

# The program's options, and CTest's limit. TIMEOUT bounds one step of a check and CTest's limit all of
# it, so that one is far higher: the report of a hang should be the check's own.
function(_testkit_run_options options_result ctest_timeout_result)
  set(options "")
  set(ctest_timeout "")
  if(arg_STRICT)
    list(APPEND options --strict)
  endif()
  if(DEFINED arg_TIMEOUT)
    list(APPEND options --timeout ${arg_TIMEOUT})
    string(REGEX MATCH "^[0-9]+" whole_seconds "${arg_TIMEOUT}")
    math(EXPR ctest_timeout "10 * ${whole_seconds} + 60")
  endif()
  set(${options_result} "${options}" PARENT_SCOPE)
  set(${ctest_timeout_result} "${ctest_timeout}" PARENT_SCOPE)
endfunction()

# Without enable_testing(), ctest finds nothing and exits 0.
function(_testkit_expect_testing program)
  if(NOT CMAKE_TESTING_ENABLED AND (BUILD_TESTING OR NOT DEFINED BUILD_TESTING))
    message(WARNING "Testkit: CTest will not see the tests of ${program}. Call enable_testing() in the "
                    "top CMakeLists.txt, before any add_subdirectory().")
  endif()
endfunction()
