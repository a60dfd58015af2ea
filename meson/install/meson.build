# What `meson install` lays down beside the tool and the libraries. No installed file names the prefix.

source_root = meson.project_source_root()
package_dir = get_option('libdir') / 'cmake/Testkit'
pkgconfig_dir = get_option('libdir') / 'pkgconfig'

install_subdir(source_root / 'runtime/include/testkit', install_dir: get_option('includedir'))
install_subdir(source_root / 'cmake', install_dir: package_dir, strip_directory: true, exclude_directories: 'project')

# fs.relative_to is newer than Meson 1.0.
realpath = find_program('realpath', native: true)
foreach directory, templates : {
  pkgconfig_dir: files('../../cmake/project/testkit.pc.in', '../../cmake/project/testkit-runtime.pc.in'),
  package_dir: files('TestkitTargets.cmake.in', 'TestkitConfigVersion.cmake.in'),
}
  values = {'PROJECT_VERSION': meson.project_version(), 'pointer_size': meson.get_compiler('c').sizeof('void *')}
  foreach kind : ['bin', 'include', 'lib']
    values += {'to_' + kind: run_command(realpath, '--canonicalize-missing', '--no-symlinks', '--relative-to',
      get_option('prefix') / directory, get_option('prefix') / get_option(kind + 'dir'), check: true).stdout().strip()}
  endforeach
  foreach template : templates
    configure_file(input: template, output: '@BASENAME@', configuration: values, install_dir: directory)
  endforeach
endforeach
