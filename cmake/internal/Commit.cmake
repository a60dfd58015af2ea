# Keeps generated files in the source tree, to be committed.

# The command that keeps `files` in arg_OUTPUT_DIRECTORY, or none. They are copies that the build tool
# is not told of, because `clean` deletes every output that it knows.
function(_testkit_commit_command work files configuration result)
  set(${result} "" PARENT_SCOPE)
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY NORMALIZE OUTPUT_VARIABLE directory)
  get_property(committed GLOBAL PROPERTY _TESTKIT_COMMITTED_FILES)
  foreach(file IN LISTS files)
    cmake_path(APPEND directory "${file}" OUTPUT_VARIABLE path)
    if(path IN_LIST committed)
      message(FATAL_ERROR "Testkit: two calls generate ${path}. Give one its own NAME or OUTPUT_DIRECTORY.")
    endif()
    set_property(GLOBAL APPEND PROPERTY _TESTKIT_COMMITTED_FILES "${path}")
  endforeach()
  list(JOIN files "," files)
  set(${result} "${CMAKE_COMMAND}" "-DFROM=${work}" "-DTO=${directory}" "-DFILES=${files}" -P
                "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/CommitOutput.cmake" PARENT_SCOPE)
endfunction()

# Makes testkit-generate run `commit` once the target `regenerate` has written the files in the build tree.
function(_testkit_commit_after regenerate commit)
  add_custom_command(TARGET ${regenerate} POST_BUILD COMMAND ${commit} VERBATIM)
  add_dependencies(testkit-generate ${regenerate})
endfunction()
