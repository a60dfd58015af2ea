# Recorded calls: replaying them, comparing subjects on them, and the proxy that records a program's.
#
#   testkit_add_replay(<target> <name>... [TRACES <path>] [<the keywords of testkit_add_suite>])
#   testkit_add_differential_rollout(<the same>)
#
# They make the programs <target>_<name>_replay and <target>_<name>_differential_rollout. Each check becomes a CTest
# test labelled tier5.
#
#   TRACES  a trace, or a folder of them
function(testkit_add_replay)
  _testkit_add_checks(replay _replay tier5 "${ARGV}" TRACES)
  _testkit_read_traces(testkit_add_replay ${program})
endfunction()

function(testkit_add_differential_rollout)
  _testkit_add_checks(differential-rollout _rollout tier5 "${ARGV}" TRACES)
  _testkit_read_traces(testkit_add_differential_rollout ${program})
endfunction()

#   testkit_add_proxy(<target> <name>... [HEADER <file>...] [LINK <library>...] [OUTPUT_DIRECTORY <directory>])
#
# Makes the library <target>_<name>_proxy, whose users can include <name>_proxy.gen.h. It needs no Criterion.
function(testkit_add_proxy)
  _testkit_parse_generator_arguments(testkit_add_proxy "${ARGV}")
  _testkit_choose_names(proxy proxy stem)
  add_library(${proxy} STATIC ${arg_FIXTURE})
  target_link_libraries(${proxy} PUBLIC ${arg_TARGET} ${arg_LINK} Testkit::runtime)
  target_compile_features(${proxy} PRIVATE c_std_11)
  target_compile_options(${proxy} PRIVATE -fno-lto)
  _testkit_generate(${proxy} proxy "${stem}_proxy.gen.c;${stem}_proxy.gen.h" UNCOMMITTED ${stem}_proxy.gen.wrap)
  _testkit_work_directory(${proxy} "$<CONFIG>" work)
  target_include_directories(${proxy} INTERFACE "${work}")
  # -Wl would split the path at a comma.
  target_link_options(${proxy} INTERFACE "--for-linker=@${work}/${stem}_proxy.gen.wrap")
endfunction()

# Links Jansson, and tells `program` of arg_TRACES.
function(_testkit_read_traces function program)
  if(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "${function}: a Testkit for another machine cannot replay. Record there, and replay here.")
  endif()
  find_package(PkgConfig QUIET)
  pkg_check_modules(TESTKIT_JANSSON QUIET IMPORTED_TARGET jansson)
  if(NOT TESTKIT_JANSSON_FOUND)
    message(FATAL_ERROR "${function}: pkg-config does not find Jansson (Debian and Ubuntu: libjansson-dev).")
  endif()
  target_link_libraries(${program} PRIVATE PkgConfig::TESTKIT_JANSSON)
  if(DEFINED arg_TRACES)
    _testkit_name_directory(${program} traces "${arg_TRACES}" source)
    target_sources(${program} PRIVATE "${source}")
  endif()
endfunction()
