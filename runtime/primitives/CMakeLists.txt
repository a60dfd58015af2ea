# Assertions, goldens and the other things that hand-written tests are made of.

target_sources(
  testkit_runtime
  PRIVATE assert.c
          bytes_diff.c
          concurrent.c
          disk.c
          files.c
          golden.c
          line_diff.c
          operand.c
          rejects.c
          run.c
          thread_leaks.c)
