/* Error codes that others must not overlap. */
#ifndef NEIGHBOUR_H
#define NEIGHBOUR_H 1

enum net_error { NET_OK, NET_DOWN = 500, NET_SLOW, NET_ERROR_COUNT };
enum net_speed { NET_FAST = 600 };

#define NEIGHBOUR_EBUSY 700

#endif
