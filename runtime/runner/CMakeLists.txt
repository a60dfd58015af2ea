# main(), the guard and the binding to Criterion.

_testkit_runtime_library(testkit testkit)
target_sources(
  testkit_testkit
  PRIVATE alone.c
          attempt.c
          catalog.c
          channel.c
          check.c
          detectors.c
          exits.c
          formats.c
          guard.c
          main.c
          options.c
          output.c
          placement.c
          pool.c
          report.c
          stacks.c
          threads.c
          unit.c
          watchdog.c
          worker.c)
target_link_libraries(testkit_testkit PUBLIC testkit_malloc testkit_runtime PkgConfig::TESTKIT_CRITERION)

# Without this, libcriterion's own main wins whenever it comes first on the command line.
target_link_options(testkit_testkit INTERFACE "LINKER:--undefined=tk_main")

# Sanitizers call this code before they have started, and while they report.
set_source_files_properties(detectors.c exits.c TARGET_DIRECTORY testkit_testkit
                            PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto")
