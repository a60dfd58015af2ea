# The flags of generated code: the tool reads them from compile_commands.json, and a change regenerates.

# Sets the inputs that change exactly when `target`'s flags do. compile_commands.json would not serve:
# every run of CMake rewrites it.
function(_testkit_watch_flags target work inputs_result)
  # A unity build leaves a file without its own entry, and libclang cannot read gcc's precompiled headers.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF
                                             DISABLE_PRECOMPILE_HEADERS ON)
  set(content "")
  foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_FLAGS COMPILE_OPTIONS C_EXTENSIONS
                            C_STANDARD INCLUDE_DIRECTORIES POSITION_INDEPENDENT_CODE)
    string(APPEND content "${property}: $<TARGET_PROPERTY:${target},${property}>\n")
  endforeach()
  file(GENERATE OUTPUT "${work}/flags.txt" CONTENT "${content}" CONDITION "$<COMPILE_LANGUAGE:C>"
       TARGET ${target})
  _testkit_directory_probe(probe)
  set(${inputs_result} "${work}/flags.txt" ${probe} "$<TARGET_OBJECTS:${probe}>" PARENT_SCOPE)
endfunction()

# No property shows CMAKE_C_FLAGS, add_definitions() or the toolchain. An empty object does: the build
# tool compiles it again when they change.
function(_testkit_directory_probe result)
  file(RELATIVE_PATH directory "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
  string(SHA256 hash "${directory}")
  string(SUBSTRING "${hash}" 0 8 hash)
  set(probe testkit_flags_${hash})
  if(NOT TARGET ${probe})
    set(source "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/testkit_flags.c")
    file(CONFIGURE OUTPUT "${source}" CONTENT "typedef int testkit_flags;\n")
    add_library(${probe} OBJECT EXCLUDE_FROM_ALL "${source}")
    set_target_properties(${probe} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF LINK_LIBRARIES "")
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -w SKIP_LINTING ON)
  endif()
  set(${result} ${probe} PARENT_SCOPE)
endfunction()

# Frees the generated `files` from the project's dialect and house style.
function(_testkit_set_generated_flags target files)
  _testkit_warning_flags(options)
  _testkit_standard_flag(${target} standard)
  list(APPEND options "${standard}")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "${CMAKE_BUILD_TYPE}")
    _testkit_work_directory(${target} "${configuration}" work)
    list(TRANSFORM files PREPEND "${work}/" OUTPUT_VARIABLE paths)
    set_source_files_properties(${paths} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_LINTING ON)
  endforeach()
endfunction()

# The feature c_std_11 raises C_STANDARD, but loses to a -std flag that the project or arg_TARGET spells out.
function(_testkit_standard_flag target result)
  set(before_c11 "-ansi|-std=(c|gnu|iso9899:19)(89|9[049x])")
  get_property(own_options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  if("${CMAKE_C_FLAGS};${own_options}" MATCHES "(^|[ ;:,])(${before_c11})")
    set(${result} -std=gnu11 PARENT_SCOPE)
  else()
    set(inherited "$<TARGET_PROPERTY:${arg_TARGET},INTERFACE_COMPILE_OPTIONS>")
    set(${result} "$<$<BOOL:$<FILTER:${inherited},INCLUDE,^(${before_c11})>>:-std=gnu11>" PARENT_SCOPE)
  endif()
endfunction()

# Not -w: the compiler is what checks a directive's template, and it reports a wrong call as a warning.
function(_testkit_warning_flags result)
  set(mistakes implicit-function-declaration incompatible-pointer-types int-conversion)
  list(TRANSFORM mistakes PREPEND -Werror=)
  if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    set(${result} -Wno-everything ${mistakes} PARENT_SCOPE)
    return()
  endif()
  # gcc has no -Wno-everything, and -Wno-error leaves each -Werror=NAME in force.
  set(style
      aggregate-return bad-function-cast c++-compat c90-c99-compat c99-c11-compat cast-align cast-qual
      conversion declaration-after-statement deprecated-declarations double-promotion float-equal long-long
      missing-field-initializers overlength-strings padded pedantic redundant-decls shadow sign-conversion
      switch-default switch-enum traditional traditional-conversion unused-const-variable unused-macros)
  list(TRANSFORM style PREPEND -Wno-)
  set(${result} -Wno-error ${style} ${mistakes} PARENT_SCOPE)
endfunction()
