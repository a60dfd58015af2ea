# A library with requirements, wire fixtures and an audit page.
project('audited', 'c')

flip = static_library('flip', 'flip.c')
codec = custom_target(input: 'flip.h', output: ['flip_codec.gen_test.c', 'flip_codec.gen_test.h'],
  command: [find_program('testkit'), 'codec', '-p', '.', '-o', '@OUTPUT0@', '@INPUT@'])
program = executable('flip_test', codec, 'flip_test.c', link_with: flip, dependencies: dependency('testkit'))
test('flip', program, args: '--tap', protocol: 'tap',
  env: {'TESTKIT_WIRE': meson.current_source_dir() / 'testdata/wire',
        'TESTKIT_CORPUS': meson.current_source_dir() / 'corpus'})

run_target('testkit-pkgdoc', depends: program, command: [find_program('testkit'), 'pkgdoc',
  '-p', meson.project_build_root(), '-S', meson.project_source_root(), 'flip', files('flip.h')])
