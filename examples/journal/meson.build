# Checks a library's enums and errors.
project('journal', 'c', meson_version: '>=1.0.0')

testkit = dependency('testkit')
sources = ['journal.c']
foreach generator : ['enum', 'sentinel']
  sources += custom_target(input: 'journal.h', output: generator + '.gen_test.c', depfile: generator + '.gen.d',
    command: [find_program('testkit'), generator, '-p', '.', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
endforeach
test('journal', executable('journal_checks', sources, dependencies: testkit), args: '--tap', protocol: 'tap',
  suite: 'static')
