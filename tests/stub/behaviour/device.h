/* Plain functions, for a stub of the whole header. */
#ifndef DEVICE_H
#define DEVICE_H

#include "api.h"

int device_open(void);
int device_move(int x, int y);
void device_poke(int value);
long device_read(void *buf, size_t cap);
int device_send(unsigned char *data, unsigned short size);
int device_label(const char *name, int count);
int device_save(const User *user);
int device_next(User *user);
int device_sum(const int *items, size_t n);
int device_start(int rate);           //testkit:order-after device_open else=-EBADF
int device_halt(void);                //testkit:deprecated device_open
int device_phone_home(int port);      //testkit:integration-only
int device_flush(void);               //testkit:wrapped-via -1 cause=(errno)
int device_control(int request, ...); //testkit:variadic short (const char *)
int device_exchange(const unsigned char *tx, unsigned char *rx, size_t len);
int device_unlock(const unsigned char *key, void *token);
int device_pack(const void *src, void *dst, size_t dst_size);
int device_measure(int *out);
int device_turn(const int matrix[2][2], const int *scale);
int device_main(int argc, char **argv);
int device_spawn(char *const arguments[], char **end);
unsigned char device_byte(unsigned char level, size_t offset);
_Noreturn void device_panic(const char *why);

#endif
