# Runs after PROGRAM is linked: writes its tests to LISTING, for RegisterTests.cmake.
# EMULATOR is the command that runs it, if it needs one.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../internal/Quote.cmake")

file(REMOVE "${LISTING}")
execute_process(COMMAND ${EMULATOR} "${PROGRAM}" --list=labels TIMEOUT 120 RESULT_VARIABLE status
                OUTPUT_VARIABLE lines ERROR_VARIABLE complaint)
if(NOT status EQUAL 0)
  message(NOTICE "${complaint}")
  message(FATAL_ERROR "Testkit: ${PROGRAM} could not list its tests (${status}).")
endif()

# The lines never become a list, which a semicolon or a bracket in a name would break. A line without
# a tab is something that the code under test printed while it was loaded.
_testkit_escape("${lines}" lines)
string(REGEX REPLACE "([^\t\n]*)\t([^\n]*)\n" "\t_testkit_register(\"\\1\" \"\\2\")\n" calls "${lines}")
string(REGEX REPLACE "\n[^\t]*" "\n" calls "\n${calls}")
_testkit_escape("${PROGRAM}" program)
_testkit_escape("${EMULATOR}" emulator)
file(WRITE "${LISTING}" "set(testkit_path \"${program}\")\nset(testkit_emulator \"${emulator}\")${calls}")
