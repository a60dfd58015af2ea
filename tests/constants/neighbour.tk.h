/* Declares codes that nothing in neighbour.h shows to be errors. */
#include "neighbour.h"

//testkit:sentinel of=net_speed
