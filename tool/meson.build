# The testkit program, from the list of sources that CMake reads too.

tool_sources = ['cli/main.c']
foreach entry : fs.read('sources.txt').split('\n')
  if entry != '' and not entry.startswith('#')
    tool_sources += entry
  endif
endforeach

tool_libraries = [libclang]
foreach package : ['glib-2.0', 'libcyaml', 'jansson']
  tool_libraries += dependency(package, native: native_tool)
endforeach

# libclang may live outside the loader's path.
testkit_tool = executable('testkit', tool_sources, dependencies: tool_libraries, native: native_tool,
  c_args: own_args + [
    '-DTESTKIT_VERSION="@0@"'.format(meson.project_version()),
    f'-DTESTKIT_CLANG_RESOURCE_DIR="@clang_resource_dir@"',
  ],
  override_options: own_options, build_by_default: installing_tool, install: installing_tool,
  install_rpath: libclang_dir)
