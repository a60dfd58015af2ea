/* Functions whose names or symbols are not what they seem. */
int ren_labelled(int value) __asm__("ren_label_v2");
int ren_relabelled(int value);
int ren_relabelled(int value) __asm__("ren_later");
int ren_fast(int value);
#define ren_fast(value) ((value) + 1)
int ren_old(int value);
int ren_new(int value);
#define ren_old ren_new
int ren_same(int value);
#define ren_same ren_same
typedef int ren_type;
int ren_shadows(ren_type ren_type, int __default, int errno_, int tk_call, int tk, int formatted);
struct ren_info { union { int pid; } u; int size; };
int ren_field(const struct ren_info *info);
#define pid u.pid
int ren_pure(int value) __attribute__((const, warn_unused_result));
void *ren_allocate(unsigned long size) __attribute__((malloc, returns_nonnull, alloc_size(1)));
__attribute__((visibility("hidden"))) int ren_hidden(void);
__attribute__((weak)) int ren_weak(void);
int ren_fast_call(int);
