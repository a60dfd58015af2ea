# The search for a history of calls that breaks an interface.
#
#   testkit_add_model(<target> <name>... [CORPUS <directory>] [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_model. Each check becomes a CTest test labelled tier2 or tier3.
# <target>_<name>_fuzz is the same under libFuzzer. It needs Clang, and is built only when asked for.
#
#   CORPUS  holds a folder of saved cases for each interface with `fuzz` (corpus by default)
function(testkit_add_model)
  _testkit_add_checks(model _model "tier2;tier3" "${ARGV}" CORPUS)
  if(NOT DEFINED arg_CORPUS)
    set(arg_CORPUS corpus)
  endif()
  _testkit_name_corpus(${program} "${arg_CORPUS}" corpus_source)
  target_sources(${program} PRIVATE "${corpus_source}")

  string(REGEX REPLACE "_model$" "_fuzz" fuzzer ${program})
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    add_custom_target(
      ${fuzzer}
      COMMAND "${CMAKE_COMMAND}" -E echo "${fuzzer} needs Clang, for libFuzzer. Configure a build with CC=clang."
      COMMAND "${CMAKE_COMMAND}" -E false
      VERBATIM)
    return()
  endif()
  _testkit_work_directory(${program} "$<CONFIG>" work)
  _testkit_add_program(${fuzzer} "${arg_FIXTURE};${corpus_source};${work}/${stem}_model.gen.c"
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

# Writes a C file that tells `program` where its corpus is. Escapes keep any path a string.
function(_testkit_name_corpus program directory result)
  cmake_path(ABSOLUTE_PATH directory NORMALIZE)
  string(HEX "${directory}" digits)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}.testkit/corpus.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY
       CONTENT "extern const char tk_corpus_root[];\nconst char tk_corpus_root[] = \"@escaped@\";\n")
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
