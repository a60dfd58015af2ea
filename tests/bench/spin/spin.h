/* Work of a known size, for measuring the harness itself. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

//testkit:interface Spin
typedef struct Spin Spin;

//testkit:subject plain
Spin *spin_new(void);
//testkit:op free; skip hot-path "it is not measured"
void spin_free(Spin *spin);
//testkit:pure
int spin_nothing(const Spin *spin, int key);
//testkit:pure
int spin_allocate(const Spin *spin, int key);
/* About 100 ns: a chain of multiplications, as long as $SPIN_ROUNDS says. */
//testkit:pure
uint64_t spin_chain(const Spin *spin, int key);
/* As many loads and branches, which feel a busy neighbour more. */
//testkit:pure
uint64_t spin_lookup(const Spin *spin, int key);

#ifdef __cplusplus
}
#endif
