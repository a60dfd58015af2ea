# Generating, copying, comparing and printing values of described types.

target_sources(
  testkit_runtime
  PRIVATE candidates.c
          compare.c
          copy.c
          domain.c
          edges.c
          field.c
          hooks.c
          literal.c
          plain.c
          print.c
          relatives.c
          scalar.c
          space.c
          span.c
          types.c)
