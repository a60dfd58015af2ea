# The conformance suite of an interface.
#
#   testkit_add_suite(<target> <name>...
#                     [HEADER <file>...] [FIXTURE <file.c>...] [LINK <library>...]
#                     [OUTPUT_DIRECTORY <directory>] [LABELS <label>...]
#                     [TIMEOUT <seconds>] [NAME <text>] [STRICT])
#
# Generates the checks of each named interface and links them with <target>, a library, into the
# program <target>_<name>_suite. Each check becomes a CTest test labelled tier1.
#
#   HEADER            the header or sidecar, in place of a search of <target>'s file sets,
#                     PUBLIC_HEADER, sources and include directories
#   FIXTURE           more C sources, which add subjects and hooks
#   LINK              more libraries
#   OUTPUT_DIRECTORY  keep the generated files there too, to be committed
#   LABELS            more CTest labels
#   TIMEOUT           how long a check may go without progress (10 seconds by default)
#   NAME              replaces the interface's name in test names, labels and the program's name
#   STRICT            a skipped check fails
function(testkit_add_suite)
  _testkit_add_checks(suite _spec tier1 "${ARGV}")
endfunction()
