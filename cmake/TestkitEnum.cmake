# The checks of an enum: its values, and the functions that name, parse and marshal them.
#
#   testkit_add_enum(<target> <name>... [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_enum. Each check becomes a CTest test labelled static.
function(testkit_add_enum)
  _testkit_add_static_checks(enum "${ARGV}")
endfunction()

# The checks of error codes, in an enum or a group of #defines, and of an error struct.
#
#   testkit_add_sentinel(<target> <name>... [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_sentinel. Each check becomes a CTest test labelled static.
function(testkit_add_sentinel)
  _testkit_add_static_checks(sentinel "${ARGV}")
endfunction()

# The whole of both. A target's committed files share a folder, so only one of them is errors.gen_test.c.
function(_testkit_add_static_checks generator words)
  _testkit_parse_generator_arguments(testkit_add_${generator} "${words}")
  _testkit_choose_names(${generator} program stem)
  get_property(earlier GLOBAL PROPERTY _TESTKIT_SENTINEL_TARGETS)
  if(generator STREQUAL "enum")
    set(file ${stem}_enum.gen_test.c)
  elseif(DEFINED arg_NAME OR arg_TARGET IN_LIST earlier)
    set(file ${stem}_errors.gen_test.c)
  else()
    set(file errors.gen_test.c)
    set_property(GLOBAL APPEND PROPERTY _TESTKIT_SENTINEL_TARGETS ${arg_TARGET})
  endif()
  _testkit_add_program(${program} "${arg_FIXTURE}" "${arg_TARGET};${arg_LINK}")
  _testkit_generate(${program} ${generator} ${file})
  if(DEFINED arg_NAME)
    _testkit_discover(${program} "" "static;${arg_NAME}")
  else()
    _testkit_discover(${program} "" "static;${arg_NAMES}")
  endif()
endfunction()
