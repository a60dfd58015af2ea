# A plugin that the suite loads with dlopen, under the lifecycle checks.
project('plugin', 'c', meson_version: '>=1.0.0')

notes = shared_module('notes', 'notes.c', dependencies: dependency('threads'))

testkit = dependency('testkit')
spec = custom_target(input: 'plugin.h', output: ['plugin_spec.gen.c', 'plugin_spec.gen.h'], depfile: 'plugin_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Plugin'])
suite = executable('plugin_spec', spec, 'plugin_fixture.c', dependencies: testkit,
  c_args: '-DNOTES_PATH="@0@"'.format(notes.full_path()))
test('Plugin', suite, depends: notes, args: ['--tap', '--strict'], protocol: 'tap', suite: 'tier1')
