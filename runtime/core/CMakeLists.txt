target_sources(testkit_runtime PRIVATE arena.c cases.c own.c random.c test.c text.c tmpdir.c)
