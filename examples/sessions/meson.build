# A session store with two back ends, in memory and in an SQLite file, held to one suite.
project('sessions', 'c', meson_version: '>=1.0.0')

sessions = static_library('sessions', 'in_memory.c', 'in_sqlite.c', dependencies: dependency('sqlite3'))

testkit = dependency('testkit')
spec = custom_target(input: 'sessions.h', output: ['sessions_spec.gen.c', 'sessions_spec.gen.h'],
  depfile: 'sessions_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Sessions'])
test('Sessions', executable('sessions_spec', spec, 'sessions_fixture.c', link_with: sessions, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'tier1', timeout: 300)

source = custom_target(input: 'sessions.h', output: ['sessions_bench.gen.c', 'sessions_bench.gen.h'],
  depfile: 'sessions_bench.gen.d',
  command: [find_program('testkit'), 'bench', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Sessions'])
bench = executable('sessions_bench', source, 'sessions_fixture.c', link_with: sessions, dependencies: testkit)
benchmark('Sessions', bench, args: ['--tap', '--bench-html=sessions.html'], protocol: 'tap', suite: 'tier4', timeout: 300)
run_target('testkit-check-quality', command: [find_program('testkit'), 'validate', '-p', meson.project_build_root(),
  '-S', meson.project_source_root(), '--regenerated', '--bench', bench, 'quality'])
