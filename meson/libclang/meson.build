# Finds libclang: the dependency `libclang`, and the folders `libclang_dir` and `clang_resource_dir`.

search = run_command(find_program('find.sh'), get_option('llvm_root'), get_option('cmake_prefix_path'), check: false)
if search.returncode() != 0
  error('Testkit needs libclang 14 or newer with its headers (Debian and Ubuntu: libclang-dev). It looked under',
    search.stderr().strip() + '. Set the option llvm_root to the folder that holds include/clang-c,',
    'lib/libclang.so and lib/clang.')
endif
found = search.stdout().split('\n')
libclang_dir = found[1]
clang_resource_dir = found[2]
message('Testkit reads C with libclang', fs.name(clang_resource_dir) + ':', libclang_dir / 'libclang.so')

libclang = declare_dependency(include_directories: include_directories(found[0] / 'include', is_system: true),
  dependencies: meson.get_compiler('c', native: native_tool).find_library('clang', dirs: libclang_dir))
