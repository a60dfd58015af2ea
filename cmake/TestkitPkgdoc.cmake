# A library's audit page.
#
#   testkit_add_pkgdoc(<target> [HEADER <file>...])
#
# Makes <target>_pkgdoc, which writes or refreshes docs/compliance/package-audit/<target>.md in the top source
# directory. testkit-pkgdoc does so for every library. Neither is part of the default build.
#
#   HEADER  the files whose `req` directives are the library's, in place of its own headers
function(testkit_add_pkgdoc library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" HEADER)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "testkit_add_pkgdoc: unknown keyword '${word}'. The only one is HEADER.")
  endif()
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "testkit_add_pkgdoc: HEADER needs a value.")
  endif()
  if(NOT TARGET "${library}")
    message(FATAL_ERROR "testkit_add_pkgdoc: '${library}' is not a target.")
  endif()
  get_property(aliased TARGET ${library} PROPERTY ALIASED_TARGET)
  if(aliased)
    set(library ${aliased})
  endif()
  # The page shows the coverage of the files that compile_commands.json lists for the library.
  get_property(imported TARGET ${library} PROPERTY IMPORTED)
  if(NOT imported)
    set_property(TARGET ${library} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  endif()
  string(REPLACE "::" "_" name "${library}")
  set(target ${name}_pkgdoc)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${target}.testkit")
  set(headers "")
  foreach(header IN LISTS arg_HEADER)
    cmake_path(ABSOLUTE_PATH header NORMALIZE)
    list(APPEND headers "${header}")
  endforeach()
  if(NOT headers)
    set(headers --search "${work}/search.txt")
    # A library may gain headers after this call.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _testkit_list_page_headers ${target} ${library})")
  endif()
  add_custom_target(
    ${target}
    COMMAND "$<TARGET_FILE:Testkit::tool>" pkgdoc -p "${CMAKE_BINARY_DIR}" -S "${CMAKE_SOURCE_DIR}" ${name} ${headers}
    COMMENT "Refreshing the audit page of ${library}"
    VERBATIM)
  _testkit_need_programs_target()
  add_dependencies(${target} testkit_programs)
  if(NOT TARGET testkit-pkgdoc)
    add_custom_target(testkit-pkgdoc)
  endif()
  add_dependencies(testkit-pkgdoc ${target})
endfunction()

# Writes the --search file of `target`.
function(_testkit_list_page_headers target library)
  _testkit_record_headers(${target} ${library})
  _testkit_write_search_list(${target} "${CMAKE_CURRENT_BINARY_DIR}/${target}.testkit/search.txt" "")
endfunction()
