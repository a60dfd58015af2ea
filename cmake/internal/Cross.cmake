# What differs when the tests are for another machine: where the tool comes from, and what it must be told.

# Whether a program that calls `symbol` links with `library`, which it does not with another machine's.
function(_testkit_try_link library symbol result)
  # cmake-lint: disable=C0103
  set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
  try_compile(
    linked SOURCE_FROM_CONTENT probe.c "void ${symbol}(void);\nint main(void) { ${symbol}(); return 0; }\n"
    LINK_LIBRARIES ${library} NO_CACHE)
  set(${result} ${linked} PARENT_SCOPE)
endfunction()

# Makes Testkit::tool the program that TESTKIT_TOOL names, or else the one on the PATH. Generated code fits
# only the runtime of its own `version`. Sets `problem_result` to what is wrong, or to nothing.
function(_testkit_use_host_tool version problem_result)
  set(name testkit)
  if(TESTKIT_TOOL)
    set(name "${TESTKIT_TOOL}")
  endif()
  find_program(_testkit_tool "${name}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH
               NO_PACKAGE_ROOT_PATH)
  set(problem "there is no program '${name}'")
  if(_testkit_tool)
    execute_process(COMMAND "${_testkit_tool}" --version OUTPUT_VARIABLE answer ERROR_VARIABLE answer)
    string(STRIP "${answer}" answer)
    set(problem "'${_testkit_tool} --version' says '${answer}'")
  endif()
  if(NOT _testkit_tool OR NOT answer STREQUAL "testkit ${version}")
    string(CONCAT problem "Testkit needs a testkit ${version} that runs on this machine, and ${problem}. "
                          "Install one on the PATH, or set TESTKIT_TOOL to its path.")
    set(${problem_result} "${problem}" PARENT_SCOPE)
    return()
  endif()

  if(NOT TARGET Testkit::tool)
    add_executable(Testkit::tool IMPORTED GLOBAL)
  endif()
  get_property(configurations TARGET Testkit::tool PROPERTY IMPORTED_CONFIGURATIONS)
  list(TRANSFORM configurations PREPEND IMPORTED_LOCATION_)
  foreach(property IN LISTS configurations ITEMS IMPORTED_LOCATION)
    set_property(TARGET Testkit::tool PROPERTY ${property} "${_testkit_tool}")
  endforeach()
  set(${problem_result} "" PARENT_SCOPE)
endfunction()

# Checks that an installed runtime is for the target, and pairs it with a tool that runs here.
function(_testkit_fit_package version problem_result)
  set(problem "")
  set(fits TRUE)
  if(CMAKE_CROSSCOMPILING)
    _testkit_try_link(Testkit::runtime tk_run_at fits)
  endif()
  if(NOT fits)
    string(CONCAT problem "The runtime of this Testkit does not link for the target. Build and install Testkit "
                          "with your toolchain file and set Testkit_DIR to that, or add Testkit as a subproject.")
  elseif(CMAKE_CROSSCOMPILING OR TESTKIT_TOOL OR NOT TARGET Testkit::tool)
    _testkit_use_host_tool("${version}" problem)
  endif()
  set(${problem_result} "${problem}" PARENT_SCOPE)
endfunction()

# The tool's last arguments. A cross gcc has its triple and its system headers built in, so that
# compile_commands.json shows neither; clang's are flags there. gcc's own headers give way to libclang's.
function(_testkit_target_arguments result)
  set(${result} "" PARENT_SCOPE)
  if(NOT CMAKE_CROSSCOMPILING OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  separate_arguments(compiler UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  list(PREPEND compiler "${CMAKE_C_COMPILER}")
  execute_process(COMMAND ${compiler} -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(directories ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER directories EXCLUDE REGEX "/gcc(-cross)?/[^/]+/[0-9][^/]*/include(-fixed)?$")
  list(TRANSFORM directories PREPEND -isystem)
  set(${result} -- "--target=${triple}" ${directories} PARENT_SCOPE)
endfunction()
