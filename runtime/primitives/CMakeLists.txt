# Assertions, goldens and the other things that hand-written tests are made of.
