/* A table of numbers, kept in a write-ahead log. A put that has returned true survives a loss of power. */
#ifndef WAL_H
#define WAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wal wal;

/* NULL if the log cannot be opened, or is damaged. */
wal *wal_open(const char *directory);
void wal_close(wal *log);

/* After a failure the log takes no more, until it has been opened again. */
bool wal_put(wal *log, uint8_t key, uint32_t value);
bool wal_get(const wal *log, uint8_t key, uint32_t *value);

#endif
