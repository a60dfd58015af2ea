# The dictionary `generators`, which a consumer takes with subproject('testkit').get_variable('generators').

# The tool reads its flags from compile_commands.json, so a new one must regenerate. A generator can depend
# on targets alone, so this one stands for that file. Meson warns of a build tree's file in `depend_files`.
flags_changed = custom_target(output: 'flags.stamp', depfile: 'flags.d', command: [find_program('sh', native: true),
  '-c', 'echo "$1: compile_commands.json" >"$2" && touch "$1"', 'sh', '@OUTPUT@', '@DEPFILE@'])

# A row has the tool's command, how the files' names go on, and how they end. Meson compiles every C file that a
# generator declares, so the self-test is declared only where it is wanted.
generators = {}
foreach name, row : {
  'suite': ['suite', '_spec', ['.gen.c', '.gen.h']],
  'codec': ['codec', '_codec', ['.gen_test.c', '.gen_test.h']],
  'model': ['model', '_model', ['.gen.c', '.gen.h']],
  'bench': ['bench', '_bench', ['.gen.c', '.gen.h']],
  'sim': ['sim', '_sim', ['.gen.c', '.gen.h']],
  'chaos': ['chaos', '_chaos', ['.gen.c', '.gen.h']],
  'replay': ['replay', '_replay', ['.gen.c', '.gen.h']],
  'differential-rollout': ['differential-rollout', '_rollout', ['.gen.c', '.gen.h']],
  'proxy': ['proxy', '_proxy', ['.gen.c', '.gen.h']],
  'builder': ['builder', '_builder', ['.gen.c', '.gen.h']],
  'builder-selftest': ['builder', '_builder', ['.gen.c', '.gen.h', '.gen_test.c']],
  'enum': ['enum', '_enum', ['.gen_test.c']],
  'sentinel': ['sentinel', '_errors', ['.gen_test.c']],
  'smoke': ['smoke', '_smoke', ['.gen_test.c']],
  'stub': ['stub', '_stub', ['.gen.c', '.gen.h']],
  'stub-selftest': ['stub', '_stub', ['.gen.c', '.gen.h', '.gen_test.c']],
}
  stem = '@BASENAME@' + row[1]
  outputs = []
  foreach ending : row[2]
    outputs += stem + ending
  endforeach
  generators += {name: generator(testkit_tool, output: outputs, depfile: stem + '.gen.d', depends: flags_changed,
    arguments: [row[0], '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', '@EXTRA_ARGS@'])}
endforeach
