# The floor that `./dev bench` measures generation against, on the libclang that the tool links.
add_executable(bare_parse bare_parse.c)
target_link_libraries(bare_parse PRIVATE TestkitClang::libclang)
