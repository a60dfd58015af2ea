# The checks of an encoder and its decoder.
#
#   testkit_add_codec(<target> <name>... [WIRE <directory>] [CORPUS <directory>] [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_codec. Each check becomes a CTest test labelled wire, and each benchmark one
# labelled tier4. <target>_<name>_fuzz is its decoder under libFuzzer. It needs Clang, and is built only when asked for.
#
#   WIRE    holds the wire fixtures (testdata/wire by default)
#   CORPUS  holds a folder of the fuzzer's inputs for each codec (corpus by default)
function(testkit_add_codec)
  _testkit_parse_generator_arguments(testkit_add_codec "${ARGV}" WIRE CORPUS)
  _testkit_choose_names(codec program stem)
  if(NOT DEFINED arg_WIRE)
    set(arg_WIRE testdata/wire)
  endif()
  _testkit_name_directory(${program} wire "${arg_WIRE}" wire_source)
  _testkit_add_program(${program} "${arg_FIXTURE};${wire_source}" "${arg_TARGET};${arg_LINK}")
  _testkit_generate(${program} codec "${stem}_codec.gen_test.c;${stem}_codec.gen_test.h")
  if(DEFINED arg_NAME)
    _testkit_discover(${program} "" "wire;${arg_NAME}")
  else()
    _testkit_discover(${program} "" "wire;${arg_NAMES}")
  endif()
  _testkit_add_benchmarks(${program})
  _testkit_add_fuzzer(${program} ${stem}_codec.gen_test.c)
endfunction()
