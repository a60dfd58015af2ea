# Holds the system's lmdb, unmodified, to a model with cursors and transactions.
project('lmdb_model', 'c', meson_version: '>=1.0.0')

testkit = dependency('testkit')
model = custom_target(input: 'transactions.tk.h', output: ['lmdb_model.gen.c', 'lmdb_model.gen.h'],
  depfile: 'lmdb_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
program = executable('lmdb_model', model, dependencies: [dependency('lmdb'), testkit])
foreach tier : ['tier2', 'tier3']
  test(tier, program, args: ['--tap', '--label', tier], protocol: 'tap', suite: tier, timeout: 300)
endforeach
