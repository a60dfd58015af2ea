# Reads the lists of source files that this build shares with Meson's.
#
# A list has one entry a line, and comments that start with #. A file's name is relative to its list, and may be
# followed by the word `uninstrumented`.
include_guard(GLOBAL)

# The entries of `list_file`, which is relative to the current source directory.
function(_testkit_read_list list_file result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list_file}")
  file(STRINGS "${list_file}" entries REGEX "^[^#]")
  set(${result} "${entries}" PARENT_SCOPE)
endfunction()

# Uninstrumented code runs before a sanitizer has started or while it reports, and must not synchronise threads in
# ThreadSanitizer's eyes. Link-time optimisation would drop or inline it. The frame pointers let sanitizers unwind
# through it. Options of a source file follow all others on the command line, so these win.
function(_testkit_add_listed_sources target list_file)
  _testkit_read_list("${list_file}" entries)
  foreach(entry IN LISTS entries)
    if(NOT entry MATCHES "^([^ ]+)( uninstrumented)?$")
      message(FATAL_ERROR "${list_file}: expected a file's name and at most 'uninstrumented', not '${entry}'.")
    endif()
    cmake_path(REPLACE_FILENAME list_file "${CMAKE_MATCH_1}" OUTPUT_VARIABLE source)
    target_sources(${target} PRIVATE "${source}")
    if(CMAKE_MATCH_2)
      set_source_files_properties(
        "${source}" PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto;-fno-builtin;-fno-omit-frame-pointer")
    endif()
  endforeach()
endfunction()
