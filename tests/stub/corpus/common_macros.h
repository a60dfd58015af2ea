/* Macros that are named like ordinary words, and one that a directive needs. */
#pragma once
#define size 16
#define name "board"
#define value 3
#define count 4
#define len 5
#define index 6
#define type 7
#define time 8
#define method 9
#define call_size 10
#define not_ready (-early)
#define early 11
struct cma_block { char bytes_[size]; };
int cma_open(void);
int cma_write(const struct cma_block *block, int amount); //testkit:order-after cma_open else=not_ready
