# Stubs of a static and of a shared library, whose header includes a generated one, and committed output.
project('gauge', 'c')

testkit = dependency('testkit')
units = custom_target(input: 'units.h.in', output: 'units.h', command: ['cp', '@INPUT@', '@OUTPUT@'])

stub = custom_target(input: 'gauge.h', depfile: 'gauge_stub.gen.d',
  output: ['gauge_stub.gen.c', 'gauge_stub.gen.h', 'gauge_stub.gen_test.c', 'gauge_stub.gen.wrap'],
  command: [find_program('testkit'), 'stub', '--wrap', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'],
  depends: units)
gauge = static_library('gauge', 'gauge.c', units, override_options: ['b_lto=false'])
wrapped = executable('wrapped', 'gauge_test.c', stub[0], stub[1], link_with: gauge, dependencies: testkit,
  link_args: '-Wl,@' + stub[3].full_path(), link_depends: stub[3], override_options: ['b_lto=false', 'unity=off'])
test('static', wrapped, args: '--tap', protocol: 'tap')

committed = [stub[0].full_path(), meson.current_source_dir() / 'gaugetest']
run_target('testkit-generate', depends: stub, command: [find_program('testkit'), 'copy', committed])

generated = [stub]
subdir('shared')
generated += stub

validate = [find_program('testkit'), 'validate', '-p', meson.project_build_root(), '-S', meson.project_source_root(),
  '--regenerated']
checks = [run_target('testkit-check-structural', depends: generated, command: [validate, 'structural', '--', committed])]
foreach group : ['test-quality', 'quality', 'compliance']
  checks += run_target('testkit-check-' + group, depends: generated, command: [validate, group])
endforeach
alias_target('testkit-check', checks)
