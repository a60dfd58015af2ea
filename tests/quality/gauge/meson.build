# The same project for Meson.
project('gauge', 'c', default_options: ['warning_level=2', 'werror=true'])
program = executable('gauge_test', 'gauge_test.c', 'gauge.c')
test('clamps', program)
test('broken', program, args: 'refuses', suite: 'no-mutation')
