target_sources(testkit_runtime PRIVATE leaks.c map.c map_checks.c smoke.c suite.c)
