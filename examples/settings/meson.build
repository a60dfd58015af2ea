# Contracts about failure, a fixture that makes a dependency fail, and a suite that also runs through a stub.
project('settings', 'c', meson_version: '>=1.0.0')

settings_dep = declare_dependency(link_with: static_library('settings', 'settings.c'), include_directories: '.')

testkit = dependency('testkit')
sources = ['settings_fixture.c']
foreach made : [['stub', 'Disk', 'disk_stub'], ['stub', 'Settings', 'settings_stub'], ['suite', 'Settings', 'settings_spec']]
  sources += custom_target(input: 'settings.h', output: [made[2] + '.gen.c', made[2] + '.gen.h'], depfile: made[2] + '.gen.d',
    command: [find_program('testkit'), made[0], '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', made[1]])
endforeach
test('Settings', executable('settings_spec', sources, dependencies: [settings_dep, testkit]),
  args: ['--tap', '--strict'], protocol: 'tap', suite: 'tier1')
