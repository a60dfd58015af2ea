# What `meson install` lays down beside the tool and the libraries. No installed file names the prefix.

source_root = meson.project_source_root()
package_dir = get_option('libdir') / 'cmake/Testkit'
pkgconfig_dir = get_option('libdir') / 'pkgconfig'

install_subdir(source_root / 'runtime/include/testkit', install_dir: get_option('includedir'))
install_subdir(source_root / 'cmake', install_dir: package_dir, strip_directory: true, exclude_directories: 'project')

values = {
  'PROJECT_VERSION': meson.project_version(),
  'pointer_size': meson.get_compiler('c').sizeof('void *'),
  'criterion_target': criterion.found() ? 'PkgConfig::TESTKIT_CRITERION' : '',
  'and_criterion': criterion.found() ? ', criterion' : '',
  'with_tool': installing_tool.to_string('TRUE', 'FALSE'),
}

# fs.relative_to is newer than Meson 1.0.
realpath = find_program('realpath', native: true)
foreach directory, templates : {
  pkgconfig_dir: files('../../cmake/project/testkit.pc.in', '../../cmake/project/testkit-runtime.pc.in',
    '../../cmake/project/testkit-replay.pc.in') + (vterm.found() ? files('../../cmake/project/testkit-term.pc.in') : []),
  package_dir: files('TestkitTargets.cmake.in', 'TestkitConfigVersion.cmake.in'),
}
  foreach kind : ['bin', 'include', 'lib']
    values += {'to_' + kind: run_command(realpath, '--canonicalize-missing', '--no-symlinks', '--relative-to',
      get_option('prefix') / directory, get_option('prefix') / get_option(kind + 'dir'), check: true).stdout().strip()}
  endforeach
  values += {'tool_variable': installing_tool ? 'testkit=${pcfiledir}/' + values['to_bin'] + '/testkit' : ''}
  foreach template : templates
    configure_file(input: template, output: '@BASENAME@', configuration: values, install_dir: directory)
  endforeach
endforeach

if installing_tool
  foreach file, row : {
    'testkit.1': ['--man', get_option('mandir') / 'man1'],
    'testkit': ['--completion', get_option('datadir') / 'bash-completion/completions'],
  }
    custom_target('help' + row[0], output: file, command: [testkit_tool, 'help', row[0]], capture: true, install: true,
      install_dir: row[1])
  endforeach
endif
