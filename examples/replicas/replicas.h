/* A store that is kept on three replicas, and works while a client can reach any two. It follows Attiya,
 * Bar-Noy and Dolev: each operation asks a majority for the newest version, and then writes to a majority. */
#ifndef REPLICAS_H
#define REPLICAS_H

#include <stdbool.h>
#include <stdint.h>

enum { REPLICAS = 3, MAJORITY = REPLICAS / 2 + 1, KEYS = 2 };

typedef struct Entry {
    uint64_t version; /* a counter, and in the lowest byte the client that wrote it */
    int value;
} Entry;

typedef struct Packet {
    uint64_t request;
    unsigned key;
    bool is_write;
    Entry entry;
} Packet;

typedef struct Replica {
    Entry entries[KEYS];
} Replica;

/* Gives the reply. */
Packet replica_handle(Replica *replica, Packet request);

/* It may lose, repeat and reorder packets. */
typedef struct Transport {
    void (*send)(void *context, unsigned replica, const Packet *packet);
    bool (*receive)(void *context, int timeout_ms, unsigned *replica, Packet *packet);
    void *context;
} Transport;

typedef struct Client {
    Transport transport;
    uint8_t id; /* no two may have the same */
    uint64_t requests, counter;
} Client;

/* Each gives 0, -EINVAL or -ETIMEDOUT. A put that has timed out may still take effect. */
int client_put(Client *client, unsigned key, int value);
int client_get(Client *client, unsigned key, int *value);

#endif
