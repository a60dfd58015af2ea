# A session store with two back ends, in memory and in an SQLite file, held to one suite.
project('sessions', 'c', meson_version: '>=1.0.0')

sessions = static_library('sessions', 'in_memory.c', 'in_sqlite.c', dependencies: dependency('sqlite3'))

testkit = dependency('testkit')
spec = custom_target(input: 'sessions.h', output: ['sessions_spec.gen.c', 'sessions_spec.gen.h'],
  depfile: 'sessions_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Sessions'])
test('Sessions', executable('sessions_spec', spec, 'sessions_fixture.c', link_with: sessions, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'tier1', timeout: 300)
