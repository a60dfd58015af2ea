/* Never tries the boundary of clamp, and never calls is_odd. */
#include "gauge.h"

int main(int count, char **words) {
    (void)words;
    const int pair[2] = {0};
    return count > 1 || clamp(1) != 1 || clamp(20) != 9 || steps(4) != 1 || twice(2) != 4 ||
           awkward(pair, pair + 1) != 4;
}
