# Would LMDB do for a program that uses gdbm? Its calls are recorded and replayed there, and shadowed live.
project('migration', 'c', meson_version: '>=1.0.0')

cc = meson.get_compiler('c')
tool = find_program('testkit')
generate = ['-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@']
sidecars = include_directories('../gdbm', '../lmdb')

proxy = custom_target(input: '../gdbm/gdbm.tk.h', output: ['gdbm_proxy.gen.c', 'gdbm_proxy.gen.h', 'gdbm_proxy.gen.wrap'],
  depfile: 'gdbm_proxy.gen.d', command: [tool, 'proxy', generate])
visits = executable('visits', 'visits.c', proxy[0], proxy[1], include_directories: sidecars,
  link_args: '-Wl,@' + proxy[2].full_path(), dependencies: [cc.find_library('gdbm'), dependency('testkit-runtime')])

needs = [dependency('lmdb'), dependency('testkit-replay')]
replay = custom_target(input: '../lmdb/lmdb.tk.h', output: ['lmdb_replay.gen.c', 'lmdb_replay.gen.h'],
  depfile: 'lmdb_replay.gen.d', command: [tool, 'replay', generate])
test('replay', executable('lmdb_replay', replay, include_directories: sidecars, dependencies: needs),
  env: {'TESTKIT_TRACES': meson.current_source_dir() / 'traces'}, args: '--tap', protocol: 'tap', suite: 'tier5')

rollout = custom_target(input: '../lmdb/lmdb.tk.h', output: ['lmdb_rollout.gen.c', 'lmdb_rollout.gen.h'],
  depfile: 'lmdb_rollout.gen.d', command: [tool, 'differential-rollout', generate])
shadow = executable('lmdb_rollout', rollout, include_directories: sidecars, dependencies: needs)
test('shadow', visits, args: ['visits.db', 'shadow', shadow.full_path()], depends: shadow, suite: 'tier5')
