# Holds the system's jansson, unmodified, to the suites that two sidecars describe.
project('jansson_suite', 'c', meson_version: '>=1.0.0')

jansson = dependency('jansson')

testkit = dependency('testkit')
foreach name, fixtures : {'jansson': [], 'document': ['document_fixture.c']}
  spec = custom_target(input: name + '.tk.h', output: [name + '_spec.gen.c', name + '_spec.gen.h'],
    depfile: name + '_spec.gen.d',
    command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', name])
  test(name, executable(name + '_spec', spec, fixtures, dependencies: [jansson, testkit]),
    args: '--tap', protocol: 'tap', suite: 'tier1')
endforeach
