# A cache in front of a database, simulated with that database as a stub.
project('scores', 'c', meson_version: '>=1.0.0')

testkit = dependency('testkit')
generate = ['-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@']
stub = custom_target(input: 'database.h', output: ['database_stub.gen.c', 'database_stub.gen.h'],
  depfile: 'database_stub.gen.d', command: [find_program('testkit'), 'stub', generate, 'Database'])

instrumented = static_library('scores', 'scores.c', c_args: testkit.get_variable('instrument').split())
foreach kind : ['sim', 'chaos']
  stem = 'scores_' + kind
  checks = custom_target(input: 'scores.h', output: [stem + '.gen.c', stem + '.gen.h'], depfile: stem + '.gen.d',
    command: [find_program('testkit'), kind, generate, 'Scores'])
  test(kind, executable(stem, checks, stub, 'scores_fixture.c', link_with: instrumented, dependencies: testkit),
    args: '--tap', protocol: 'tap', suite: 'tier5')
endforeach
