# The same test against a shared library, which the stub finds at run time.
stub = custom_target(input: '../gauge.h', output: ['gauge_stub.gen.c', 'gauge_stub.gen.h', 'gauge_stub.gen_test.c'],
  command: [find_program('testkit'), 'stub', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'],
  depfile: 'gauge_stub.gen.d', depends: units)
gauge = shared_library('gauge', '../gauge.c', units, include_directories: '..')
interposed = executable('interposed', '../gauge_test.c', stub[0], stub[1], link_with: gauge, dependencies: testkit,
  include_directories: '..', override_options: ['unity=off'],
  link_args: '-Wl,--no-as-needed,' + gauge.full_path())
test('shared', interposed, args: '--tap', protocol: 'tap')
