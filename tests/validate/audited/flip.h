/* A codec with two requirements. */
#ifndef FLIP_H
#define FLIP_H

#include <stddef.h>

//testkit:interface flip model=codec val=bytes
//testkit:status ok=0 small=-1
//testkit:op encode flip_bytes($val.ptr, $val.len, $out.ptr, $out.cap, &$out.len)
//testkit:req FLIP-1
//testkit:op decode flip_bytes($in.ptr, $in.len, $out.ptr, $out.cap, &$out.len)
//testkit:req FLIP-2

int flip_bytes(const void *in, size_t in_length, void *out, size_t capacity, size_t *length);

#endif
