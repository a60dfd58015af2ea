/* What macros.tk.h describes. */
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    int count, keys[8];
} Slots;

int slots_init(Slots *slots);
bool slots_add(Slots *slots, int key);
bool slots_has(Slots *slots, int key);
bool slots_del(Slots *slots, int key);
void slots_drop(Slots *slots, int key);

#define SLOTS_DEL(slots, key) ((void)0, slots_del(&(slots), key))
#define SLOTS_DROP(slots, key) /* it's a statement */ \
    do {                                              \
        slots_del(&(slots), key);                     \
    } while (0)
#define SLOTS_FORGET(slots, key) SLOTS_DROP(slots, key)

typedef struct {
    int count, items[4];
} Pile;

#define PILE_PUSH(pile, item) ((void)((pile).items[(pile).count++] = (item)))
#define PILE_POP(pile) ((pile).items[--(pile).count])
