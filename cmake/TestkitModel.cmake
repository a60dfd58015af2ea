# The search for a history of calls that breaks an interface.
#
#   testkit_add_model(<target> <name>... [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_model. Each check becomes a CTest test labelled tier2 or tier3.
function(testkit_add_model)
  _testkit_add_checks(model _model "tier2;tier3" "${ARGV}")
endfunction()
