/* Testkit's own command line. Its commands are found in their table. Their options are put together at run
 * time, so they are declared here. */

//testkit:exits ok=0,1 usage=2 help=0
//testkit:input-file level.h "enum Level { LOW, HIGH };\n"
//testkit:golden misspelt enun status=2

//testkit:command suite model codec bench sim chaos replay differential-rollout proxy stub builder enum sentinel \
//    smoke init scaffold explain copy validate campaign merge help
//testkit:option --help

//testkit:command enum
//testkit:option -o --output value=FILE; values -o level.c; option --check
//testkit:operands level.h Level
//testkit:golden unwritten --check level.h Level status=1
