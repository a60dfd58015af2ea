# Holds the ring of the system's Concurrency Kit, unmodified, to the model of a queue.
project('ck_ring_model', 'c', meson_version: '>=1.0.0')

testkit = dependency('testkit')
ring_model = custom_target(input: 'ck_ring.tk.h', output: ['ring_model.gen.c', 'ring_model.gen.h'],
  depfile: 'ring_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
program = executable('ring_model', ring_model, dependencies: [dependency('ck'), testkit])
foreach tier : ['tier2', 'tier3']
  test(tier, program, args: ['--tap', '--label', tier], protocol: 'tap', suite: tier, timeout: 300)
endforeach
