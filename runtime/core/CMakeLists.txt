target_sources(testkit_runtime PRIVATE arena.c cases.c clock.c own.c poll.c random.c test.c text.c time.c tmpdir.c)
