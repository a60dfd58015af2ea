/* The floor: an indirect call of a function that does nothing. Usage: bare COUNT */
#include "adder.h"

#include <stdlib.h>

static int add(Adder *self, int left, int right) {
    (void)self, (void)left, (void)right;
    return 0;
}

int main(int argc, char **argv) { return argc != 2 || call_often(&(Adder){add}, strtol(argv[1], NULL, 10)); }
