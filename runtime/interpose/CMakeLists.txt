# The heap ledger, which is part of the runtime, and the malloc family that feeds it, which is optional.

target_sources(testkit_runtime PRIVATE caller.c descriptors.c heap.c ledger.c)

# The weak member comes first, so that it is the one that a plain reference to malloc pulls in.
_testkit_runtime_library(malloc testkit-malloc)
target_sources(testkit_malloc PRIVATE weak.c strong.c allocate.c backing.c)
target_link_libraries(testkit_malloc PUBLIC testkit_runtime)

# This code runs before a sanitizer has started, and must not synchronise threads in ThreadSanitizer's eyes.
# Link-time optimisation would drop or inline it. The frame pointers let sanitizers unwind through it.
# Options of a source file follow all others on the command line, so these win.
set_source_files_properties(
  allocate.c backing.c ledger.c strong.c weak.c TARGET_DIRECTORY testkit_runtime testkit_malloc
  PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto;-fno-builtin;-fno-omit-frame-pointer")
