# Finds .testkit.yaml for the tool, which runs in the build tree and would not find it from there.

# The file that governs the current source directory, or nothing.
function(_testkit_configuration_file result)
  set(${result} "" PARENT_SCOPE)
endfunction()

# Adds the option that names `configuration` to the list `command_variable`.
function(_testkit_configuration_option configuration command_variable)

endfunction()
