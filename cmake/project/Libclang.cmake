# Finds libclang: the target TestkitClang::libclang and the variable TESTKIT_CLANG_RESOURCE_DIR.

if(PROJECT_IS_TOP_LEVEL)
  set(TESTKIT_LLVM_ROOT
      ""
      CACHE PATH "The LLVM installation whose libclang reads headers. Empty: the newest one found")
endif()

# The installations to try, best first.
function(_testkit_llvm_roots result)
  if(TESTKIT_LLVM_ROOT)
    set(roots "${TESTKIT_LLVM_ROOT}")
  else()
    file(GLOB versioned /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib/llvm[0-9]* /usr/lib64/llvm[0-9]*)
    list(SORT versioned COMPARE NATURAL ORDER DESCENDING)
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST from_environment)
    set(roots ${CMAKE_PREFIX_PATH} ${from_environment} ${versioned} /usr/local /usr)
  endif()
  set(${result} "${roots}" PARENT_SCOPE)
endfunction()

# Takes the library, its API and its builtin headers from one root, since versions do not mix.
function(_testkit_find_libclang)
  _testkit_llvm_roots(roots)
  foreach(root IN LISTS roots)
    file(GLOB library "${root}/lib/libclang.so" "${root}/lib64/libclang.so")
    file(GLOB builtins "${root}/lib/clang/*/include/stddef.h" "${root}/lib64/clang/*/include/stddef.h")
    if(NOT library OR NOT builtins OR NOT EXISTS "${root}/include/clang-c/Index.h")
      continue()
    endif()
    list(GET library 0 library)
    list(SORT builtins COMPARE NATURAL)
    list(GET builtins -1 builtins)
    string(REGEX REPLACE "/include/stddef.h$" "" resources "${builtins}")
    cmake_path(GET resources FILENAME version)
    if(version VERSION_GREATER_EQUAL 14)
      message(STATUS "Testkit reads C with libclang ${version}: ${library}")
      add_library(TestkitClang::libclang UNKNOWN IMPORTED)
      set_target_properties(TestkitClang::libclang PROPERTIES IMPORTED_LOCATION "${library}")
      target_include_directories(TestkitClang::libclang INTERFACE "${root}/include")
      set(TESTKIT_CLANG_RESOURCE_DIR "${resources}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  list(JOIN roots ", " tried)
  message(FATAL_ERROR "Testkit needs libclang 14 or newer with its headers (Debian and Ubuntu: libclang-dev). "
                      "It looked under ${tried}. Set TESTKIT_LLVM_ROOT to the folder that holds "
                      "include/clang-c, lib/libclang.so and lib/clang.")
endfunction()

_testkit_find_libclang()
