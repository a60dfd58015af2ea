# A model with a fuzzer and a corpus.
project('names', 'c', meson_version: '>=1.0.0')

names_dep = declare_dependency(link_with: static_library('names', 'names.c'), include_directories: '.')
testkit = dependency('testkit')
model = custom_target(input: 'names.h', output: ['names_model.gen.c', 'names_model.gen.h'], depfile: 'names_model.gen.d',
  command: [find_program('testkit'), 'model', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Names'])

corpus = {'TESTKIT_CORPUS': meson.current_source_dir() / 'corpus'}
test('Names', executable('names_model', model, dependencies: [names_dep, testkit]),
  args: ['--tap', '--label', 'tier2'], protocol: 'tap', suite: 'tier2', env: corpus)
if meson.get_compiler('c').get_id() == 'clang'
  executable('names_fuzz', model, dependencies: [names_dep, testkit], build_by_default: false,
    c_args: '-fsanitize=fuzzer',
    link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=strcmp,--wrap=strncmp,--wrap=memcmp'])
  meson.add_devenv(corpus)
endif
