/* Describes zlib, whose own header stays as it is: in one call, and as a stream in each direction. */
#include <zlib.h>

/* zlib takes the size of the buffer in the variable that it gives the length in. */
//testkit:interface zlib model=codec val=bytes
//testkit:status ok=Z_OK small=Z_BUF_ERROR invalid=Z_DATA_ERROR
//testkit:skip wire-written "another build of zlib may compress differently"
//testkit:op bound  compressBound($n)
//testkit:op encode compress($out.ptr, ($out.len = $out.cap, &$out.len), $val.ptr, $val.len)
//testkit:op decode uncompress($out.ptr, ($out.len = $out.cap, &$out.len), $in.ptr, $in.len)

/* One step of either stream. */
static inline int zlib_step(int (*step)(z_stream *, int), z_stream *stream, int flush, const void *in,
                            size_t in_length, void *out, size_t capacity, size_t *length) {
    stream->next_in = (Bytef *)in;
    stream->avail_in = (uInt)in_length;
    stream->next_out = out;
    stream->avail_out = (uInt)capacity;
    int result = step(stream, flush);
    *length = capacity - stream->avail_out;
    return result == Z_OK && !stream->avail_out ? Z_BUF_ERROR : result;
}

//testkit:interface deflating model=codec self=(z_stream *) val=bytes
//testkit:status ok=Z_OK small=Z_BUF_ERROR invalid=Z_DATA_ERROR
//testkit:skip wire-written "another build of zlib may compress differently"
//testkit:subject fast deflateInit($self, Z_BEST_SPEED); status ok=Z_OK
//testkit:op free   deflateEnd($self); status ok=any
//testkit:op feed   zlib_step(deflate, $self, Z_NO_FLUSH, $val.ptr, $val.len, $out.ptr, $out.cap, &$out.len)
//testkit:op finish zlib_step(deflate, $self, Z_FINISH, NULL, 0, $out.ptr, $out.cap, &$out.len)
//testkit:status    ok=Z_STREAM_END
//testkit:op decode uncompress($out.ptr, ($out.len = $out.cap, &$out.len), $in.ptr, $in.len)

//testkit:interface inflating model=codec self=(z_stream *) val=bytes
//testkit:status ok=Z_OK end=Z_STREAM_END small=Z_BUF_ERROR invalid=Z_DATA_ERROR
//testkit:skip wire-written "another build of zlib may compress differently"
//testkit:subject plain inflateInit($self); status ok=Z_OK
//testkit:op free   inflateEnd($self)
//testkit:op feed   zlib_step(inflate, $self, Z_NO_FLUSH, $in.ptr, $in.len, $out.ptr, $out.cap, &$out.len)
//testkit:op finish zlib_step(inflate, $self, Z_FINISH, NULL, 0, $out.ptr, $out.cap, &$out.len)
//testkit:status    ok=Z_STREAM_END
//testkit:op encode compress($out.ptr, ($out.len = $out.cap, &$out.len), $val.ptr, $val.len)
