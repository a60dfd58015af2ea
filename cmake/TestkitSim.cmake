# The deterministic simulation of an interface, without faults and with them.
#
#   testkit_add_sim(<target> <name>... [INSTRUMENT <library>...] [<the keywords of testkit_add_suite>])
#   testkit_add_chaos(<the same>)
#
# They make the programs <target>_<name>_sim and <target>_<name>_chaos, from an instrumented copy of <target>.
# Each check becomes a CTest test labelled tier5.
#
#   INSTRUMENT  more libraries, whose instrumented copies are linked
function(testkit_add_sim)
  _testkit_add_checks(sim _sim tier5 "${ARGV}" INSTRUMENT)
endfunction()

function(testkit_add_chaos)
  _testkit_add_checks(chaos _chaos tier5 "${ARGV}" INSTRUMENT)
endfunction()
