/* Containers that are used through macros, as those of klib and uthash are. */
#include "macros.h"

//testkit:interface Slots model=set self=Slots key=int
//testkit:search cases=50 steps=100
//testkit:subject open (void)slots_init(&$self)
//testkit:op add slots_add(&$self, $key)
//testkit:op has slots_has(&$self, $key)
//testkit:op del SLOTS_DROP($self, $key); name statement
//testkit:op del SLOTS_FORGET($self, $key); name nested
//testkit:op del (void)slots_del(&$self, $key); name cast
//testkit:op del (slots_has(&$self, $key), slots_drop(&$self, $key)); name comma
//testkit:op del SLOTS_DEL($self, $key); name valued

//testkit:interface Pile model=stack self=Pile val=int
//testkit:search cases=50 steps=100
//testkit:subject fixed $self = (Pile){0}
//testkit:op push PILE_PUSH($self, $val)
//testkit:op pop (void)($out = PILE_POP($self))

//testkit:interface Unmarked model=stack self=Pile val=int
//testkit:subject fixed $self = (Pile){.count = 0}
//testkit:op push PILE_PUSH($self, $val)
//testkit:op pop ($self.count ? PILE_POP($self) : -1)

//testkit:interface Uncounted model=file self=(FILE *)
//testkit:subject temporary $self = tmpfile()
//testkit:op free fclose
//testkit:op write (fseek($self, $off, SEEK_SET), fwrite($val.ptr, 1, $val.len, $self))
//testkit:op read $out.len = (fseek($self, $off, SEEK_SET), fread($out.ptr, 1, $out.cap, $self))
