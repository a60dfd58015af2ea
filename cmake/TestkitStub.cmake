# A stub of an interface, of some functions, or of a whole header.
#
#   testkit_add_stub(<target> <name>... [WRAP]
#                    [HEADER <file>...] [FIXTURE <file.c>...] [LINK <library>...]
#                    [OUTPUT_DIRECTORY <directory>] [LABELS <label>...]
#                    [TIMEOUT <seconds>] [NAME <text>] [STRICT])
#
# Makes the library <target>_<name>_stub, whose users can include <name>_stub.gen.h, and its self-test
# <target>_<name>_stub_selftest, whose checks are CTest tests labelled selftest. A <name> is a type, a
# function, or a header that ends in .h and is looked up like HEADER.
#
#   WRAP     the real functions stay callable
#   FIXTURE  more C sources of the library
#   LINK     more libraries, for the stub and its users
#
# The other keywords mean what they do in testkit_add_suite.
function(testkit_add_stub)
  _testkit_parse_generator_arguments(testkit_add_stub "${ARGV}" WRAP)
  _testkit_choose_names(stub stub stem)
  _testkit_add_stub_library(${stub})
  _testkit_work_directory(${stub} "$<CONFIG>" work)
  set(files ${stem}_stub.gen.c ${stem}_stub.gen.h ${stem}_stub.gen_test.c)

  _testkit_linkage(${arg_TARGET} linkage)
  if(arg_WRAP AND linkage MATCHES "STATIC|OBJECT")
    _testkit_generate(${stub} stub "${files}" OPTIONS --wrap UNCOMMITTED ${stem}_stub.gen.wrap)
    # -Wl would split the path at a comma.
    target_link_options(${stub} INTERFACE "--for-linker=@${work}/${stem}_stub.gen.wrap")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _testkit_expect_no_lto ${stub} ${arg_TARGET})")
  else()
    _testkit_generate(${stub} stub "${files}")
    _testkit_let_definitions_win(${stub} ${linkage})
  endif()
  target_include_directories(${stub} INTERFACE "${work}")

  _testkit_add_program(${stub}_selftest "${work}/${stem}_stub.gen_test.c" ${stub})
  set_target_properties(${stub}_selftest PROPERTIES UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON)
  _testkit_discover(${stub}_selftest "" "selftest;${arg_SUBJECT}")
endfunction()

# An archive would lose to the real library whenever that came first. So users link the stub's objects,
# which CMake puts before every library. Reads arg_TARGET, arg_FIXTURE and arg_LINK.
function(_testkit_add_stub_library stub)
  add_library(${stub} STATIC ${arg_FIXTURE})
  target_link_libraries(${stub} INTERFACE "$<TARGET_OBJECTS:${stub}>")
  target_link_libraries(${stub} PUBLIC ${arg_TARGET} ${arg_LINK} Testkit::runtime)
  target_compile_features(${stub} PRIVATE c_std_11)
  # A shared library must see the replacements, and the optimiser must not inline them.
  set_target_properties(${stub} PROPERTIES C_VISIBILITY_PRESET default POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${stub} PRIVATE -fno-lto)
endfunction()

# STATIC, OBJECT, SHARED or INTERFACE. What find_library() found is told by its file's name.
function(_testkit_linkage library result)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "UNKNOWN_LIBRARY")
    get_target_property(file ${library} LOCATION)
    set(type SHARED)
    if(file MATCHES "\\.a$")
      set(type STATIC)
    endif()
  endif()
  string(REPLACE _LIBRARY "" type ${type})
  set(${result} ${type} PARENT_SCOPE)
endfunction()

# For a stub that defines the functions itself.
function(_testkit_let_definitions_win stub linkage)
  if(linkage STREQUAL "STATIC")
    # A member of the archive that is needed for something else brings the real functions with it. The first
    # definition counts, and that is the stub's. It would not be for an object library, so there a clash stays one.
    target_link_options(${stub} INTERFACE "LINKER:--allow-multiple-definition")
  elseif(NOT linkage STREQUAL "OBJECT")
    # The stub may define all that the program uses of a shared library, and then looks for it at run time.
    target_link_options(${stub} INTERFACE "LINKER:--no-as-needed")
  endif()
endfunction()

# Link-time optimisation binds calls before --wrap sees them.
function(_testkit_expect_no_lto stub library)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  set(ipo INTERPROCEDURAL_OPTIMIZATION)
  _testkit_join_properties(${library} "${ipo};${ipo}_${configuration}" settings)
  _testkit_join_properties(${library} "COMPILE_OPTIONS;COMPILE_FLAGS" flags)
  string(REGEX MATCHALL "-f(no-)?lto" switches "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${configuration}} ${flags}")
  list(POP_BACK settings enabled)
  if(switches MATCHES "-flto$" OR (enabled AND NOT switches))
    message(WARNING "testkit_add_stub: '${library}' is built with link-time optimisation, so calls may go past "
                    "${stub} to the real functions. Switch it off for '${library}', or leave out WRAP.")
  endif()
endfunction()
