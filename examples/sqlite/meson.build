# Holds two of SQLite's own implementations of sqlite3_io_methods, and one of ours, to one suite.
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
