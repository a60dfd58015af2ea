# Builds the testkit program and the runtime libraries with Meson, on their own or as a subproject.
project('testkit', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'warning_level=2'])

fs = import('fs')
installing = get_option('install').disable_auto_if(meson.is_subproject()).allowed()

# Meson's _FILE_OFFSET_BITS would have the runtime call other libc symbols than CMake's does.
own_args = ['-std=gnu11', '-D_GNU_SOURCE', '-U_FILE_OFFSET_BITS']
# Files share the names of their static functions, and the linker must be able to pick archive members.
own_options = ['unity=off']

# A subproject inherits its consumer's dialect, warnings and the rest, as options and as flags. A target's own
# flags come last, so they win. cmake/project/Isolate.cmake has the same ones, and says why.
if meson.is_subproject()
  own_args += ['-w', '-fno-lto', '-fvisibility=default', '-fno-fast-math']
  own_options += ['b_lto=false', 'b_coverage=false']
endif

# The tool runs during a build. So a cross build makes it for this machine, and installs only the runtime.
native_tool = meson.is_cross_build()
installing_tool = installing and not native_tool
if native_tool
  add_languages('c', native: true)
endif

subdir('meson/libclang')
subdir('runtime')
subdir('tool')
subdir('meson/generators')
if installing
  subdir('meson/install')
endif

meson.override_dependency('testkit', testkit_dep)
meson.override_dependency('testkit-replay', declare_dependency(dependencies: [testkit_dep, jansson]))
meson.override_dependency('testkit-runtime', testkit_runtime_dep)
meson.override_dependency('testkit-term', testkit_term_dep)
meson.override_find_program('testkit', testkit_tool)
