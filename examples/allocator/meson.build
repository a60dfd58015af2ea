# Holds the C library's allocator, and one of ours, to the model of an allocator.
project('allocator', 'c', meson_version: '>=1.0.0')

testkit = dependency('testkit')
pool_model = custom_target(input: 'pool.h', output: ['pool_model.gen.c', 'pool_model.gen.h'],
  depfile: 'pool_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
libc_model = custom_target(input: 'libc.tk.h', output: ['libc_model.gen.c', 'libc_model.gen.h'],
  depfile: 'libc_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
program = executable('allocator_model', pool_model, libc_model, 'pool.c', dependencies: testkit)
foreach tier : ['tier2', 'tier3']
  test(tier, program, args: ['--tap', '--label', tier], protocol: 'tap', suite: tier, timeout: 300)
endforeach
