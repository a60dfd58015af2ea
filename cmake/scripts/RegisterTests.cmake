# Read by CTest, once for each program: adds its tests. Discover.cmake sets the testkit_* variables.
cmake_policy(VERSION 3.25)

# One line of the listing. CTest would run two tests of one name and report them as one.
function(_testkit_register name labels)
  set(test "${testkit_prefix}${name}")
  get_property(owner GLOBAL PROPERTY "testkit owner of ${test}")
  if(owner)
    message(FATAL_ERROR "Testkit: two tests are named ${test}, in ${owner} and in ${testkit_program}. "
                        "Give one of the calls its own NAME.")
  endif()
  set_property(GLOBAL PROPERTY "testkit owner of ${test}" "${testkit_program}")

  string(REPLACE "," ";" labels "${labels}")
  list(APPEND labels ${testkit_labels})
  set(limit "")
  if(testkit_ctest_timeout)
    set(limit TIMEOUT ${testkit_ctest_timeout})
  endif()
  add_test("${test}" ${testkit_emulator} "${testkit_path}" ${testkit_options} "${name}")
  set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77 ${limit} LABELS "${labels}")
endfunction()

# A test that fails in place of the program's, because `ctest -L` exits 0 when nothing matches.
function(_testkit_register_placeholder advice)
  set(test "${testkit_program}/not-built")
  set(labels ${testkit_placeholder_labels} ${testkit_labels})
  add_test("${test}" "${testkit_cmake}" -E echo "${testkit_program} is not built. ${advice}")
  set_tests_properties("${test}" PROPERTIES WILL_FAIL TRUE LABELS "${labels}")
endfunction()

# A test that is skipped in place of the program's, which cannot run in this build. STRICT fails it.
function(_testkit_register_obstacle)
  set(test "${testkit_program}/not-run")
  set(labels ${testkit_placeholder_labels} ${testkit_labels})
  set(verdict SKIP_RETURN_CODE 0)
  if("--strict" IN_LIST testkit_options)
    set(verdict WILL_FAIL TRUE)
  endif()
  add_test("${test}" "${testkit_cmake}" -E echo "${testkit_program} cannot run. ${testkit_obstacle}")
  set_tests_properties("${test}" PROPERTIES ${verdict} LABELS "${labels}")
endfunction()

set(testkit_listing "${testkit_work}/tests.cmake")
set(testkit_advice "Build the project first.")
if(testkit_multi_config)
  string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" testkit_configuration)
  set(testkit_listing "${testkit_work}/tests-${testkit_configuration}.cmake")
  set(testkit_advice "Build a configuration, and name it with ctest -C.")
endif()

if(testkit_obstacle)
  _testkit_register_obstacle()
elseif(EXISTS "${testkit_listing}")
  include("${testkit_listing}")
else()
  _testkit_register_placeholder("${testkit_advice}")
endif()
