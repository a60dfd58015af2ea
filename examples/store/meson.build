# A library with two implementations of one interface, and the suite that holds both to it.
project('store', 'c', meson_version: '>=1.0.0')

store_dep = declare_dependency(link_with: static_library('store', 'hashed.c', 'sorted.c'), include_directories: '.')

testkit = dependency('testkit')
spec = custom_target(input: 'store.h', output: ['store_spec.gen.c', 'store_spec.gen.h'], depfile: 'store_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Store'])
test('Store', executable('store_spec', spec, 'store_fixture.c', dependencies: [store_dep, testkit]),
  args: '--tap', protocol: 'tap', suite: 'tier1')
