target_sources(testkit_runtime PRIVATE call.c fixture.c instance.c journal.c sample.c)
