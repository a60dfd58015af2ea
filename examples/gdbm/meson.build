# Holds the system's gdbm, unmodified, to the suite that a sidecar describes.
project('gdbm_suite', 'c', meson_version: '>=1.0.0')

gdbm = meson.get_compiler('c').find_library('gdbm')

testkit = dependency('testkit')
spec = custom_target(input: 'gdbm.tk.h', output: ['gdbm_spec.gen.c', 'gdbm_spec.gen.h'], depfile: 'gdbm_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'gdbm'])
test('gdbm', executable('gdbm_spec', spec, dependencies: [gdbm, testkit]),
  args: '--tap', protocol: 'tap', suite: 'tier1')
