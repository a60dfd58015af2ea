# Builds the testkit program and the runtime libraries with Meson, on their own or as a subproject.
project('testkit', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'warning_level=2'])

fs = import('fs')
installing = get_option('install').disable_auto_if(meson.is_subproject()).allowed()

# A subproject inherits its consumer's dialect and warnings, as options and as flags. A target's own flags come
# last, so these win. Meson's _FILE_OFFSET_BITS would have the runtime call other libc symbols than CMake's does.
own_args = ['-std=gnu11', '-D_GNU_SOURCE', '-U_FILE_OFFSET_BITS']
if meson.is_subproject()
  own_args += '-w'
endif
# Files share the names of their static functions, and the linker must be able to pick archive members.
own_options = ['unity=off']

# The tool of a subproject runs during the consumer's build, also when that is a cross build.
native_tool = meson.is_cross_build() and not installing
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
meson.override_dependency('testkit-runtime', testkit_runtime_dep)
meson.override_find_program('testkit', testkit_tool)
