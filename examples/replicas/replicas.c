/* The replicas and their client. REPLICAS_PLANT_BUG makes a read skip its second round. */
#include "replicas.h"

#include <errno.h>
#include <stddef.h>

enum { TRIES = 2, TIMEOUT_MS = 10 };

Packet replica_handle(Replica *replica, Packet request) {
    Entry *own = &replica->entries[request.key % KEYS];
    if (request.is_write && request.entry.version > own->version) *own = request.entry;
    request.entry = *own;
    return request;
}

static int ask_majority(Client *client, Packet request, Entry *newest) {
    const Transport *net = &client->transport;
    bool has_answered[REPLICAS] = {false};
    unsigned answers = 0;
    request.request = ++client->requests;
    for (int try = 0; try < TRIES; try++) {
        for (unsigned to = 0; to < REPLICAS; to++)
            if (!has_answered[to]) net->send(net->context, to, &request);
        unsigned from = 0;
        for (Packet reply; net->receive(net->context, TIMEOUT_MS, &from, &reply);) {
            if (reply.request != request.request || has_answered[from]) continue;
            has_answered[from] = true;
            if (newest && reply.entry.version > newest->version) *newest = reply.entry;
            if (++answers == MAJORITY) return 0;
        }
    }
    return -ETIMEDOUT;
}

int client_put(Client *client, unsigned key, int value) {
    Entry newest = {0};
    int error = key < KEYS ? ask_majority(client, (Packet){.key = key}, &newest) : -EINVAL;
    if (error) return error;
    if (client->counter < newest.version >> 8) client->counter = newest.version >> 8;
    Entry next = {++client->counter << 8 | client->id, value};
    return ask_majority(client, (Packet){.key = key, .is_write = true, .entry = next}, NULL);
}

int client_get(Client *client, unsigned key, int *value) {
    Entry newest = {0};
    int error = key < KEYS ? ask_majority(client, (Packet){.key = key}, &newest) : -EINVAL;
#ifndef REPLICAS_PLANT_BUG
    /* Only one replica may have it so far, and the next reader may ask the other two. */
    if (!error) error = ask_majority(client, (Packet){.key = key, .is_write = true, .entry = newest}, NULL);
#endif
    if (!error) *value = newest.value;
    return error;
}
