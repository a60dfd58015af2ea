# Settings for cmake-lint.
format:
  line_width: 120
lint:
  # C0111: a function here is described by the comment atop it or atop its file, or by its name.
  # C0113: wants a COMMENT on every custom command, which is a line of noise in each build.
  # C0307: wants continuation lines aligned as cmake-format would, which this project does not run.
  # E1121, E1126: it knows no signature newer than CMake 3.17, and CMake checks signatures itself.
  disabled_codes: [C0111, C0113, C0307, E1121, E1126]
  function_pattern: '_?[a-z][a-z0-9_]*'
  private_var_pattern: '[a-z_][a-z0-9_]*'
  local_var_pattern: '[a-z_][A-Za-z0-9_]*'
  public_var_pattern: '[A-Za-z][A-Za-z0-9_]*'
