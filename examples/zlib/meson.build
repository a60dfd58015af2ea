# Holds the system's zlib, unmodified, to the checks of a codec: in one call, and as a stream in each direction.
project('zlib_codec', 'c', meson_version: '>=1.0.0')

codec = custom_target(input: 'zlib.tk.h', output: ['zlib_codec.gen_test.c', 'zlib_codec.gen_test.h'],
  depfile: 'zlib_codec.gen.d',
  command: [find_program('testkit'), 'codec', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
program = executable('zlib_codec', codec, dependencies: [dependency('zlib'), dependency('testkit')])
test('zlib', program, args: ['--tap', '--label', 'wire'], protocol: 'tap', suite: 'wire', timeout: 300,
  env: {'TESTKIT_WIRE': meson.current_source_dir() / 'testdata/wire',
        'TESTKIT_CORPUS': meson.current_source_dir() / 'corpus'})
