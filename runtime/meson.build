# The libraries that test programs link, from the lists of sources that CMake reads too.

runtime_lists = []
foreach folder : fs.read('folders.txt').split('\n')
  if folder != '' and not folder.startswith('#')
    runtime_lists += folder / 'sources.txt'
  endif
endforeach

libc = [dependency('threads')]
foreach name : ['dl', 'm']
  libc += meson.get_compiler('c').find_library(name)
endforeach
# Only a build for another machine may go without Criterion.
criterion = dependency('criterion', required: not meson.is_cross_build())
# Unless the cross file says otherwise, pkg-config answers for the build machine.
if meson.is_cross_build() and criterion.found() and not meson.get_compiler('c').links(
    'void criterion_initialize(void); int main(void) { criterion_initialize(); return 0; }',
    dependencies: criterion, name: 'Criterion for the target')
  criterion = dependency('', required: false)
endif
runner_list = criterion.found() ? 'runner/sources.txt' : 'runner/standalone-sources.txt'

# Only a program that replays traces refers to those objects, so only it links Jansson.
replay_lists = meson.is_cross_build() ? [] : ['replay/sources.txt']
jansson = meson.is_cross_build() ? [] : dependency('jansson')
jansson_header = meson.is_cross_build() ? [] : jansson.partial_dependency(compile_args: true)

# cmake/project/Sources.cmake says why.
uninstrumented_args = ['-fno-sanitize=all', '-fno-lto', '-fno-builtin', '-fno-omit-frame-pointer']

# In a cross build pkg-config may answer for the build machine, so there the harness must be asked for.
vterm = dependency('vterm', version: '>=0.1', required: get_option('term').disable_auto_if(meson.is_cross_build()))
optional = vterm.found() ? {'testkit-term': {'lists': ['term/sources.txt'], 'uses': [libc, vterm]}} : {}

libraries = {}
foreach name, library : optional + {
  'testkit-runtime': {'lists': runtime_lists, 'uses': libc},
  'testkit-malloc': {'lists': ['interpose/malloc-sources.txt'], 'uses': libc},
  'testkit': {'lists': [runner_list] + replay_lists, 'uses': [libc, criterion, jansson_header]},
}
  ordinary = []
  uninstrumented = []
  foreach list : library['lists']
    foreach entry : fs.read(list).split('\n')
      words = entry.split()
      if words == [] or entry.startswith('#')
        continue
      elif words == [words[0]]
        ordinary += fs.parent(list) / words[0]
      elif words == [words[0], 'uninstrumented']
        uninstrumented += fs.parent(list) / words[0]
      else
        error(f'@list@: expected a file\'s name and at most \'uninstrumented\', not \'@entry@\'.')
      endif
    endforeach
  endforeach

  common = {'include_directories': 'include', 'dependencies': library['uses'], 'pic': true,
    'override_options': own_options}
  # Meson has no flags for single files, so those files are a library of their own that lends its objects.
  objects = []
  if uninstrumented != []
    objects = static_library(name + '-uninstrumented', uninstrumented, c_args: own_args + uninstrumented_args,
      build_by_default: false, kwargs: common).extract_all_objects(recursive: false)
  endif
  libraries += {name: static_library(name, ordinary, objects: objects, c_args: own_args, install: installing,
    build_by_default: installing, kwargs: common)}
endforeach

# As system headers they stay clear of the consumer's warnings.
testkit_runtime_dep = declare_dependency(link_with: libraries['testkit-runtime'], dependencies: libc,
  include_directories: include_directories('include', is_system: true))

# Without --undefined, libcriterion's own main wins whenever it comes first on the command line.
testkit_dep = declare_dependency(link_with: [libraries['testkit'], libraries['testkit-malloc']],
  link_args: '-Wl,--undefined=tk_main', dependencies: [testkit_runtime_dep, criterion],
  variables: {'instrument': '-fsanitize=thread -U__SANITIZE_THREAD__ -fno-lto -g -w'})

testkit_term_dep = dependency('', required: false)
if vterm.found()
  testkit_term_dep = declare_dependency(link_with: libraries['testkit-term'],
    dependencies: [testkit_runtime_dep, vterm])
endif
