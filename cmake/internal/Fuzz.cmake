# The libFuzzer target beside a program of checks, and the folders in the source tree that a program reads.

# `source` is the name of the generated file. Reads arg_CORPUS, arg_FIXTURE, arg_TARGET and arg_LINK.
function(_testkit_add_fuzzer program source)
  if(NOT DEFINED arg_CORPUS)
    set(arg_CORPUS corpus)
  endif()
  _testkit_name_directory(${program} corpus "${arg_CORPUS}" corpus_source)
  target_sources(${program} PRIVATE "${corpus_source}")

  string(REGEX REPLACE "_[a-z]+$" "_fuzz" fuzzer ${program})
  if(TARGET ${fuzzer}) # one interface has both a model and a codec
    set(fuzzer ${program}_fuzz)
  endif()
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    add_custom_target(
      ${fuzzer}
      COMMAND "${CMAKE_COMMAND}" -E echo "${fuzzer} needs Clang, for libFuzzer. Configure a build with CC=clang."
      COMMAND "${CMAKE_COMMAND}" -E false
      VERBATIM)
    return()
  endif()
  _testkit_work_directory(${program} "$<CONFIG>" work)
  _testkit_add_program(${fuzzer} "${arg_FIXTURE};${corpus_source};${work}/${source}"
                       "${arg_TARGET};${arg_LINK}")
  add_dependencies(${fuzzer} ${program})
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_OPTIONS)
    set_property(TARGET ${fuzzer} PROPERTY ${property} "$<TARGET_PROPERTY:${program},${property}>")
  endforeach()
  set_target_properties(${fuzzer} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer
                      "LINKER:--wrap=strcmp,--wrap=strncmp,--wrap=memcmp")
endfunction()

# Writes a C file that gives `program` the path tk_<kind>_root. Escapes keep any path a string.
function(_testkit_name_directory program kind directory result)
  cmake_path(ABSOLUTE_PATH directory NORMALIZE)
  string(HEX "${directory}" digits)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}.testkit/${kind}.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY
       CONTENT "extern const char tk_@kind@_root[];\nconst char tk_@kind@_root[] = \"@escaped@\";\n")
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
