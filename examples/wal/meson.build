# A write-ahead log on a simulated disk that loses power.
project('wal', 'c', meson_version: '>=1.0.0')

wal = static_library('wal', 'wal.c')

testkit = dependency('testkit')
test('wal', executable('wal_test', 'wal_test.c', link_with: wal, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'unit')
