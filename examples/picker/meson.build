# An ncurses program, tested in process and on a pseudo-terminal.
project('picker', 'c')

menu = static_library('menu', 'picker.c')
picker = executable('picker', 'main.c', link_with: menu, dependencies: dependency('ncursesw'))

picker_test = executable('picker_test', 'picker_test.c', c_args: '-DPICKER="@0@"'.format(picker.full_path()),
  link_with: menu, dependencies: [dependency('testkit-term'), dependency('testkit')])
test('picker', picker_test, args: '--tap', protocol: 'tap', depends: picker)
