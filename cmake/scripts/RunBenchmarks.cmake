# Runs each program that follows as --bench=PROGRAM, one after the other, and leaves its reports in REPORTS.
cmake_minimum_required(VERSION 3.25)

file(MAKE_DIRECTORY "${REPORTS}")
foreach(index RANGE 0 ${CMAKE_ARGC} 1)
  if(NOT "${CMAKE_ARGV${index}}" MATCHES "^--bench=(.*/([^/]*))$")
    continue()
  endif()
  set(program "${CMAKE_MATCH_1}")
  set(stem "${REPORTS}/${CMAKE_MATCH_2}")
  execute_process(COMMAND "${program}" --label tier4 "--bench-json=${stem}.json" "--bench-html=${stem}.html"
                  RESULT_VARIABLE status)
  if(NOT status MATCHES "^(0|77)$")
    message(SEND_ERROR "Testkit: ${program} failed (${status}).")
  endif()
  message(NOTICE "The reports are ${stem}.html and .json")
endforeach()
