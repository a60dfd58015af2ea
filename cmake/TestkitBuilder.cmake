# Builders of structs, for making the inputs of tests.
#
#   testkit_add_builder(<target> <name>...
#                       [HEADER <file>...] [FIXTURE <file.c>...] [LINK <library>...]
#                       [OUTPUT_DIRECTORY <directory>] [LABELS <label>...]
#                       [TIMEOUT <seconds>] [NAME <text>] [STRICT])
#
# Makes the library <target>_<name>_builder, whose users can include <name>_builder.gen.h, and its self-test
# <target>_<name>_builder_selftest, whose checks are CTest tests labelled selftest. A <name> is the typedef
# name or the tag of a struct or a union.
#
#   FIXTURE  more C sources of the library, such as one that defines <name>_defaults
#   LINK     more libraries, for the builder and its users
#
# The other keywords mean what they do in testkit_add_suite.
function(testkit_add_builder)
  _testkit_parse_generator_arguments(testkit_add_builder "${ARGV}")
  _testkit_choose_names(builder builder stem)
  add_library(${builder} STATIC ${arg_FIXTURE})
  target_link_libraries(${builder} PUBLIC ${arg_TARGET} ${arg_LINK} Testkit::runtime)
  target_compile_features(${builder} PRIVATE c_std_11)
  set_target_properties(${builder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  _testkit_generate(${builder} builder "${stem}_builder.gen.c;${stem}_builder.gen.h;${stem}_builder.gen_test.c")
  _testkit_work_directory(${builder} "$<CONFIG>" work)
  target_include_directories(${builder} INTERFACE "${work}")

  _testkit_add_program(${builder}_selftest "${work}/${stem}_builder.gen_test.c" ${builder})
  set_target_properties(${builder}_selftest PROPERTIES UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON)
  if(DEFINED arg_NAME)
    _testkit_discover(${builder}_selftest "" "selftest;${arg_NAME}")
  else()
    _testkit_discover(${builder}_selftest "" "selftest;${arg_NAMES}")
  endif()
endfunction()
