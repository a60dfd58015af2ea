# Finds .testkit.yaml for the tool, which runs in the build tree and would not find it from there.

# The file that governs the current source directory, or nothing. The search is the tool's own.
function(_testkit_configuration_file result)
  file(REAL_PATH "${CMAKE_CURRENT_SOURCE_DIR}" directory)
  while(TRUE)
    # A glob makes the build notice when the file comes or goes. The tool's depfile covers changes to it.
    string(REGEX REPLACE "[[*?]" "[\\0]" literal "${directory}")
    file(GLOB found CONFIGURE_DEPENDS "${literal}/.testkit.yaml")
    cmake_path(GET directory PARENT_PATH parent)
    if(found OR EXISTS "${directory}/.git" OR parent STREQUAL directory)
      set(${result} "${found}" PARENT_SCOPE)
      return()
    endif()
    set(directory "${parent}")
  endwhile()
endfunction()

# Adds the option that names `configuration` to the list `command_variable`.
function(_testkit_configuration_option configuration command_variable)
  if(configuration STREQUAL "")
    # The build tree may lie in another project, whose file must not count.
    set(configuration /dev/null)
  endif()
  set(${command_variable} ${${command_variable}} --config "${configuration}" PARENT_SCOPE)
endfunction()
