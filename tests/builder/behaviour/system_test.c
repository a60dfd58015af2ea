/* Built structs of libc and zlib, in the hands of those libraries. */
#include "system_builder.gen.h"

#include <arpa/inet.h>
#include <testkit/criterion.h>

TK_TEST(system, stat) {
    struct stat real;
    tk_equal(t, stat(tk_tmpdir(t), &real), 0);
    tk_equal_as(t, stat, *stat_builder_build(stat_builder_from(t, &real)), real);
    const struct stat *file = stat_builder_build(
        tk_chain(stat_builder_new(t), (stat_with_st_mode, S_IFREG | 0644), (stat_with_st_mtim_tv_sec, 60)));
    tk_true(t, S_ISREG(file->st_mode) && file->st_mtime == 60);
}

/* Numeric, so nothing is looked up. */
TK_TEST(system, addrinfo) {
    addrinfo_builder *builder =
        tk_chain(addrinfo_builder_new(t), (addrinfo_with_ai_flags, AI_NUMERICHOST | AI_NUMERICSERV),
                 (addrinfo_with_ai_family, AF_INET), (addrinfo_with_ai_socktype, SOCK_STREAM));
    struct addrinfo *found = NULL;
    tk_equal(t, getaddrinfo("127.0.0.1", "80", addrinfo_builder_build(builder), &found), 0);
    addrinfo_builder *kept = addrinfo_builder_from(t, found);
    freeaddrinfo(found);

    const struct sockaddr_in address = {AF_INET, htons(80), {htonl(INADDR_LOOPBACK)}, {0}};
    addrinfo_with_ai_addr(addrinfo_with_ai_protocol(builder, IPPROTO_TCP), &address, sizeof address);
    tk_equal_as(t, addrinfo, *addrinfo_builder_build(kept), *addrinfo_builder_build(builder));
}

TK_TEST(system, z_stream) {
    Bytef packed[64], unpacked[16];
    z_stream *stream = z_stream_builder_build(
        tk_chain(z_stream_builder_new(t), (z_stream_with_next_in_string, "hello"),
                 (z_stream_with_next_out, packed), (z_stream_with_avail_out, sizeof packed)));
    tk_equal(t, deflateInit(stream, Z_BEST_SPEED), Z_OK);
    tk_equal(t, deflate(stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(stream);
    uLongf size = sizeof unpacked;
    tk_equal(t, uncompress(unpacked, &size, packed, stream->total_out), Z_OK);
    tk_equal_bytes(t, unpacked, size, "hello", 5);
}
