# Smoke checks of a program with subcommands, and their golden files.
project('notes', 'c')

notes = executable('notes', 'notes.c')
smoke = custom_target(input: 'notes.c', output: 'smoke.gen_test.c', depfile: 'smoke.gen_test.d',
  command: [find_program('testkit'), 'smoke', '-p', '.', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
test('notes', executable('notes_smoke', smoke, dependencies: dependency('testkit')), depends: notes,
  env: {'TESTKIT_PROGRAM': notes.full_path(), 'TESTKIT_GOLDENS': meson.current_source_dir() / 'testdata/smoke'},
  args: '--tap', protocol: 'tap', suite: 'smoke')
