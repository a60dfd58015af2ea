# Keeps Testkit's build and the project around it out of each other's way. Sanitizers and whatever else
# decides how code links still reach the runtime, which lives in the project's test programs.

# project() gives its version to a top project that has none, and CPack would then use it.
if(outer_version STREQUAL "")
  foreach(part IN ITEMS "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

foreach(setting IN ITEMS ARCHIVE_OUTPUT_DIRECTORY RUNTIME_OUTPUT_DIRECTORY C_CLANG_TIDY C_CPPCHECK C_CPPLINT
                         C_INCLUDE_WHAT_YOU_USE)
  set(CMAKE_${setting} "")
endforeach()
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

# Testkit stays out of the project's coverage. No flag undoes --coverage, so these are taken away.
set(coverage "--coverage|-f(profile-arcs|test-coverage|condition-coverage|coverage-(mapping|mcdc))")
string(APPEND coverage "|-fprofile-instr-generate(=[^ ;>]*)?")
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE ITEMS "")
  string(TOUPPER "CMAKE_C_FLAGS_${configuration}" variable)
  string(REGEX REPLACE "_$" "" variable "${variable}")
  string(REGEX REPLACE "${coverage}" "" ${variable} "${${variable}}")
endforeach()
get_directory_property(options COMPILE_OPTIONS)
string(REGEX REPLACE "${coverage}" "" options "${options}")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

# A header of the project's, such as support/pool.h, must not hide Testkit's.
get_directory_property(directories INCLUDE_DIRECTORIES)
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")
include_directories(SYSTEM ${directories})

# These follow the project's flags, and so win. SHELL: keeps CMake from dropping one as a repetition. The
# functions that Testkit replaces in libc must be visible, and values are compared with NaN in mind.
add_compile_options("SHELL:-w -std=gnu11 -fno-lto -fvisibility=default -fno-fast-math")
