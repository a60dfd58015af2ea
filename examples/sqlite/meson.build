# Holds two of SQLite's own implementations of sqlite3_io_methods, and one of ours, to one suite and one model.
# Then runs SQLite itself on a simulated disk that loses power.
project('sqlite_file', 'c', meson_version: '>=1.0.0')

sqlite = dependency('sqlite3', version: '>=3.36')
files_dep = declare_dependency(link_with: static_library('files', 'files.c', 'heap_vfs.c', dependencies: sqlite),
  dependencies: sqlite)

testkit = dependency('testkit')
spec = custom_target(input: 'sqlite_file.tk.h', output: ['sqlite_file_spec.gen.c', 'sqlite_file_spec.gen.h'],
  depfile: 'sqlite_file_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'sqlite_file'])
test('sqlite_file', executable('sqlite_file_spec', spec, 'sqlite_file_fixture.c', dependencies: [files_dep, testkit]),
  args: '--tap', protocol: 'tap', suite: 'tier1')

sqlite_bytes_model = custom_target(input: 'sqlite_bytes.tk.h', output: ['sqlite_bytes_model.gen.c', 'sqlite_bytes_model.gen.h'],
  depfile: 'sqlite_bytes_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])
program = executable('sqlite_bytes_model', sqlite_bytes_model, dependencies: [files_dep, testkit])
foreach tier : ['tier2', 'tier3']
  test(tier, program, args: ['--tap', '--label', tier], protocol: 'tap', suite: tier, timeout: 300)
endforeach

test('power', executable('power_test', 'power_test.c', 'disk_vfs.c', dependencies: [sqlite, testkit]),
  args: '--tap', protocol: 'tap', suite: 'unit')
