# The smoke checks of a program's command line.
#
#   testkit_add_smoke(<executable> [SOURCES <file>...] [HEADER <sidecar>...] [GOLDENS <directory>] [NAME <name>]
#                     [OUTPUT_DIRECTORY <directory>] [LABELS <label>...] [TIMEOUT <seconds>] [STRICT])
#
# Makes the program <executable>_smoke. Each check becomes a CTest test labelled smoke.
#
#   SOURCES  are read in place of the executable's own C files
#   HEADER   holds more directives
#   GOLDENS  holds the golden files (testdata/smoke by default)
function(testkit_add_smoke)
  _testkit_parse_arguments(testkit_add_smoke "SOURCES;HEADER;GOLDENS;NAME;OUTPUT_DIRECTORY;LABELS;TIMEOUT;STRICT"
                           "${ARGV}")
  _testkit_check_executable()
  set(program ${arg_TARGET}_smoke)
  if(DEFINED arg_NAME)
    set(program ${arg_TARGET}_${arg_NAME}_smoke)
  else()
    string(REGEX REPLACE "^.*::" "" arg_NAME ${arg_TARGET})
  endif()
  string(REGEX REPLACE "[^A-Za-z0-9_.+-]+" "_" program "${program}")
  if(TARGET ${program})
    message(FATAL_ERROR "testkit_add_smoke: the target ${program} exists already. Give one of the calls its own NAME.")
  endif()
  if(NOT DEFINED arg_GOLDENS)
    set(arg_GOLDENS testdata/smoke)
  endif()

  _testkit_work_directory(${program} "$<CONFIG>" work)
  _testkit_name_directory(${program} goldens "${arg_GOLDENS}" goldens)
  file(GENERATE OUTPUT "${work}/program.c" CONTENT
       "extern const char tk_smoke_program[];\nconst char tk_smoke_program[] = \"$<TARGET_FILE:${arg_TARGET}>\";\n")
  _testkit_add_program(${program} "${goldens};${work}/program.c" "")
  # These flags serve a sidecar, and a source that a unity build leaves without an entry of its own.
  target_include_directories(${program} PRIVATE "$<TARGET_PROPERTY:${arg_TARGET},INCLUDE_DIRECTORIES>")
  target_compile_definitions(${program} PRIVATE "$<TARGET_PROPERTY:${arg_TARGET},COMPILE_DEFINITIONS>")
  _testkit_list_program_sources("${work}/sources.txt")
  # Once the executable is built, its generated sources exist; and it is built again when its flags change.
  _testkit_generate(${program} smoke smoke.gen_test.c SEARCH "${work}/sources.txt" DEPENDS ${arg_TARGET})
  add_dependencies(${program} ${arg_TARGET})
  add_dependencies(${program}_generate ${arg_TARGET})
  _testkit_discover(${program} "" "smoke;${arg_NAME}")
endfunction()

# Checks the arguments of testkit_add_smoke, and replaces an alias in arg_TARGET by its target.
function(_testkit_check_executable)
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "testkit_add_smoke: there is no target '${arg_TARGET}'. Call it after add_executable().")
  endif()
  get_target_property(type ${arg_TARGET} TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "testkit_add_smoke: '${arg_TARGET}' is not an executable: its type is ${type}.")
  endif()
  if(DEFINED arg_NAMES)
    list(GET arg_NAMES 0 word)
    message(FATAL_ERROR "testkit_add_smoke: '${word}' is not a keyword. A file follows SOURCES or HEADER.")
  endif()
  if(DEFINED arg_NAME AND arg_NAME MATCHES "[/,$\t\r\n]")
    message(FATAL_ERROR "testkit_add_smoke: NAME cannot hold '${CMAKE_MATCH_0}'.")
  endif()
  get_target_property(arg_TARGET ${arg_TARGET} NAME)
  return(PROPAGATE arg_TARGET)
endfunction()

# Writes the tool's --search list: two directories, and then files that may be relative to them.
function(_testkit_list_program_sources list_file)
  get_target_property(imported ${arg_TARGET} IMPORTED)
  set(lines "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}" ${arg_SOURCES})
  if(NOT imported)
    set_target_properties(${arg_TARGET} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  endif()
  if(NOT imported AND NOT DEFINED arg_SOURCES)
    set(sources "$<TARGET_GENEX_EVAL:${arg_TARGET},$<TARGET_PROPERTY:${arg_TARGET},SOURCES>>")
    set(lines "$<TARGET_PROPERTY:${arg_TARGET},SOURCE_DIR>" "$<TARGET_PROPERTY:${arg_TARGET},BINARY_DIR>"
              "$<JOIN:$<FILTER:${sources},INCLUDE,\\.c$>,\n>")
  endif()
  foreach(header IN LISTS arg_HEADER)
    _testkit_named_header("${header}" header)
    list(APPEND lines "${header}")
  endforeach()
  list(JOIN lines "\n" content)
  file(GENERATE OUTPUT "${list_file}" CONTENT "${content}\n")
endfunction()
