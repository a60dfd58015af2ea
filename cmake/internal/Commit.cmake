# Keeps generated files in the source tree, to be committed. They are copies that the build tool is not told of,
# because `clean` deletes every output that it knows.

# The command that copies `files` from `work` to arg_OUTPUT_DIRECTORY, or to where `configuration` says; or none.
function(_testkit_commit_command work files configuration result)
  set(${result} "" PARENT_SCOPE)
  list(GET files 0 source)
  if(DEFINED arg_OUTPUT_DIRECTORY)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY NORMALIZE OUTPUT_VARIABLE place)
    _testkit_claim_copy("${place}" "${source}")
  elseif(NOT configuration STREQUAL "")
    # The tool may not be built yet, so only the build can learn what the file says.
    string(REPLACE "::" "_" target "${arg_TARGET}")
    set(place "${target}@${configuration}")
  else()
    return()
  endif()
  _testkit_need_copies_target()
  set_property(TARGET testkit_copies APPEND PROPERTY TESTKIT_PAIRS "${work}/${source}" "${place}")
  set(${result} "$<TARGET_FILE:Testkit::tool>" copy "${work}/${source}" "${place}" PARENT_SCOPE)
endfunction()

# Refuses a second rule for `source` in `directory`.
function(_testkit_claim_copy directory source)
  cmake_path(APPEND directory "${source}" OUTPUT_VARIABLE path)
  get_property(claimed GLOBAL PROPERTY _TESTKIT_COMMITTED_FILES)
  if(path IN_LIST claimed)
    message(FATAL_ERROR "Testkit: two calls generate ${path}. Give one its own NAME or OUTPUT_DIRECTORY.")
  endif()
  set_property(GLOBAL APPEND PROPERTY _TESTKIT_COMMITTED_FILES "${path}")
endfunction()

# Makes testkit-generate run `commit` once the target `regenerate` has written the files in the build tree.
# The check wants `regenerate` alone: copying would destroy an edit that it should report.
function(_testkit_commit_after regenerate commit)
  if(commit STREQUAL "")
    add_dependencies(testkit-generate ${regenerate})
    return()
  endif()
  add_custom_target(${regenerate}_copy COMMAND ${commit} COMMENT "Updating committed output" VERBATIM)
  add_dependencies(${regenerate}_copy ${regenerate})
  add_dependencies(testkit-generate ${regenerate}_copy)
  add_dependencies(testkit_copies ${regenerate})
endfunction()

# The target testkit_copies regenerates the originals of all copies, and its TESTKIT_PAIRS say where they go.
function(_testkit_need_copies_target)
  if(NOT TARGET testkit_copies)
    add_custom_target(testkit_copies)
  endif()
endfunction()
