# The search for a history of calls that breaks an interface.
#
#   testkit_add_model(<target> <name>... [CORPUS <directory>] [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_model. Each check becomes a CTest test labelled tier2 or tier3.
# <target>_<name>_fuzz is the same under libFuzzer. It needs Clang, and is built only when asked for.
#
#   CORPUS  holds a folder of saved cases for each interface with `fuzz` (corpus by default)
function(testkit_add_model)
  _testkit_add_checks(model _model "tier2;tier3" "${ARGV}" CORPUS)
  _testkit_add_fuzzer(${program} ${stem}_model.gen.c)
endfunction()
