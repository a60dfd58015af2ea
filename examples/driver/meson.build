# A sensor's driver, tested on the host against a stub of the hardware abstraction layer.
project('driver', 'c', meson_version: '>=1.0.0')

sensor = static_library('sensor', 'sensor.c')

testkit = dependency('testkit')
stub = custom_target(input: 'hal.h', output: ['hal_stub.gen.c', 'hal_stub.gen.h', 'hal_stub.gen_test.c'],
  depfile: 'hal_stub.gen.d',
  command: [find_program('testkit'), 'stub', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@'])

test('sensor', executable('sensor_test', 'sensor_test.c', stub[0], stub[1], link_with: sensor, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'unit')
test('hal', executable('hal_stub_selftest', stub, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'selftest')
