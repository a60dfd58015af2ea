# Runs a generator at build time. Every generator's function is made of these.

# The whole of a `testkit_add_<generator>` that makes one program of checks from <subject><suffix>.gen.c.
# More arguments are more keywords. Sets `program`, `stem`, arg_TARGET, arg_FIXTURE, arg_LINK and theirs.
function(_testkit_add_checks generator suffix label words)
  string(REPLACE - _ word ${generator})
  _testkit_parse_generator_arguments(testkit_add_${word} "${words}" ${ARGN})
  _testkit_choose_names(${word} program stem)
  set(_testkit_program ${program} PARENT_SCOPE)
  set(libraries ${arg_TARGET})
  if("INSTRUMENT" IN_LIST ARGN)
    list(APPEND libraries ${arg_INSTRUMENT})
    _testkit_instrument(testkit_add_${generator} libraries)
  endif()
  _testkit_add_program(${program} "${arg_FIXTURE}" "${libraries};${arg_LINK}")
  _testkit_generate(${program} ${generator} "${stem}${suffix}.gen.c;${stem}${suffix}.gen.h")
  if(DEFINED arg_NAME)
    _testkit_discover(${program} "" "${label};${arg_NAME}")
  else()
    _testkit_discover(${program} "" "${label};${arg_NAMES}")
  endif()
  list(TRANSFORM ARGN PREPEND arg_ OUTPUT_VARIABLE more)
  return(PROPAGATE program stem arg_TARGET arg_FIXTURE arg_LINK ${more})
endfunction()

# The name of the target to make, and how its files' names start: my_KeyStore_suite and key_store.
function(_testkit_choose_names generator target_result stem_result)
  string(REGEX REPLACE "[^A-Za-z0-9_.+-]+" "_" target "${arg_TARGET}_${arg_SUBJECT}_${generator}")
  if(TARGET ${target})
    message(FATAL_ERROR "testkit_add_${generator}: the target ${target} exists already. To generate for "
                        "${arg_SUBJECT} a second time, give one of the calls its own NAME.")
  endif()
  string(REGEX REPLACE "([a-z0-9])([A-Z])" "\\1_\\2" stem "${arg_SUBJECT}")
  string(REGEX REPLACE "[^A-Za-z0-9_]+" "_" stem "${stem}")
  string(TOLOWER "${stem}" stem)
  set(${target_result} ${target} PARENT_SCOPE)
  set(${stem_result} ${stem} PARENT_SCOPE)
endfunction()

# Where Testkit keeps its files for `target` in one configuration, which may be $<CONFIG>.
function(_testkit_work_directory target configuration result)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.testkit")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND directory "/${configuration}")
  endif()
  set(${result} "${directory}" PARENT_SCOPE)
endfunction()

# For Make, CMake adds each new depfile to what it has gathered from the earlier ones, so a header that is gone would
# regenerate on every build. This command has it read `target`'s depfiles afresh.
function(_testkit_forget_command target result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(gathered "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")
    set(${result} "${CMAKE_COMMAND}" -E rm -f "${gathered}" PARENT_SCOPE)
  endif()
endfunction()

# Has `generator` write `files` before `target` is compiled. The first is its -o and a source of `target`,
# whose flags the scan takes. Reads arg_TARGET, arg_NAMES, arg_HEADER, arg_NAME and arg_OUTPUT_DIRECTORY.
# OPTIONS go to the tool, and UNCOMMITTED are more files that it writes, of use to the build alone.
# SEARCH is a list of sources to read in place of a header, and DEPENDS are then more inputs.
function(_testkit_generate target generator files)
  cmake_parse_arguments(PARSE_ARGV 3 extra "" "SEARCH" "OPTIONS;UNCOMMITTED;DEPENDS")
  _testkit_work_directory(${target} "$<CONFIG>" work)
  set(outputs ${files} ${extra_UNCOMMITTED})
  list(TRANSFORM outputs PREPEND "${work}/")
  list(GET outputs 0 source)
  list(GET files 0 source_name)
  set(stamp "${work}/generated.stamp")

  set(header_arguments --search "${extra_SEARCH}")
  set(header_inputs "")
  if(NOT DEFINED extra_SEARCH)
    _testkit_locate_headers(${target} "${work}" header_arguments header_inputs)
  endif()
  _testkit_target_arguments(target_arguments)
  set(operands ${header_arguments} ${arg_NAMES} ${target_arguments})
  _testkit_watch_flags(${target} "${work}" flag_inputs)
  _testkit_set_generated_flags(${target} "${files}")
  _testkit_configuration_file(configuration)
  _testkit_commit_command("${work}" "${files}" "${configuration}" commit)
  set(tool "$<TARGET_FILE:Testkit::tool>")
  set(command "${tool}" ${generator} ${extra_OPTIONS} -o "${source}" -p "${CMAKE_BINARY_DIR}")
  _testkit_configuration_option("${configuration}" command)
  if(DEFINED arg_NAME)
    list(APPEND command "--name=${arg_NAME}")
  endif()
  _testkit_forget_command(${target} forget)

  # The tool leaves an unchanged file alone. Were that file the OUTPUT, Make would run the rule for ever.
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${outputs}
    COMMAND ${command} --depfile "${work}/generated.d" --depfile-target "${stamp}" ${operands}
    COMMAND ${commit}
    COMMAND ${forget}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${tool}" ${header_inputs} ${flag_inputs} ${extra_SEARCH} ${extra_DEPENDS}
    DEPFILE "${work}/generated.d"
    COMMENT "Generating ${source_name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stamp}" "${source}")

  add_custom_target(
    ${target}_generate
    COMMAND ${command} ${operands}
    COMMENT "Regenerating ${source_name}"
    VERBATIM)
  set_target_properties(${target} PROPERTIES _TESTKIT_REGENERATE ${target}_generate)
  _testkit_await_inputs("${target};${target}_generate" ${arg_TARGET} "${header_inputs}")
  _testkit_commit_after(${target}_generate "${commit}")
endfunction()
