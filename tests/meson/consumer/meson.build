# Uses Testkit as a subproject in every way, under settings that Testkit's own code would not survive.
# The tests add the files of the examples store, driver, cmocka, journal, orders and notes.
project('consumer', 'c', default_options: ['c_std=c99', 'warning_level=3', 'werror=true', 'unity=subprojects'])
add_project_arguments(get_option('defines'), language: 'c')

store_dep = declare_dependency(link_with: static_library('store', 'hashed.c', 'sorted.c'), include_directories: '.')
c11 = ['c_std=c11']
sensor = static_library('sensor', 'sensor.c', override_options: c11)

testkit = dependency('testkit')
spec = custom_target(input: 'store.h', output: ['store_spec.gen.c', 'store_spec.gen.h'], depfile: 'store_spec.gen.d',
  command: [find_program('testkit'), 'suite', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Store'])
test('noisy', executable('noisy_spec', spec, 'noisy_fixture.c', dependencies: [store_dep, testkit]),
  args: ['--tap', 'suite/Store/noisy/put'], protocol: 'tap', suite: 'tier1')

generators = subproject('testkit').get_variable('generators')
test('Store', executable('store_spec', generators['suite'].process('store.h', extra_args: 'Store'),
  dependencies: [store_dep, testkit]), args: '--tap', protocol: 'tap', suite: 'tier1')

test('sensor', executable('sensor_test', 'sensor_test.c', generators['stub'].process('hal.h'), link_with: sensor,
  dependencies: testkit, override_options: c11), args: '--tap', protocol: 'tap', suite: 'unit')
test('dial', executable('dial_selftest', generators['stub-selftest'].process('dial.h'), dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'selftest')
test('greeting', executable('greeting_test', 'greeting_test.c',
  generators['stub'].process('mailer.h', extra_args: 'Mailer'),
  dependencies: [dependency('testkit-runtime'), dependency('cmocka')]))
test('journal', executable('journal_checks', 'journal.c', generators['enum'].process('journal.h', extra_args: 'Level'),
  generators['sentinel'].process('journal.h'), dependencies: testkit), args: '--tap', protocol: 'tap', suite: 'static')
test('Order', executable('order_selftest', generators['builder-selftest'].process('order.h', extra_args: 'Order'),
  dependencies: testkit), args: '--tap', protocol: 'tap', suite: 'selftest')
notes = executable('notes', 'notes.c')
test('notes', executable('notes_smoke', generators['smoke'].process('notes.c'), dependencies: testkit), depends: notes,
  env: {'TESTKIT_PROGRAM': notes.full_path()}, args: ['--tap', 'smoke/notes/list/pairs'], protocol: 'tap', suite: 'smoke')
