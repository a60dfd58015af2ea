/* An order in a shop, and its price. */
#ifndef ORDER_H
#define ORDER_H

#include <stddef.h>

typedef struct {
    const char *article;
    int cents;
} Item;

typedef struct {
    const char *key, *value;
} Option;

typedef struct {
    struct {
        const char *name; //testkit:default "Ada"
        char country[3];  //testkit:default "GB"
    } customer;
    unsigned express : 1;
    Item *items;
    size_t item_count;
    Option *options;
    size_t option_count;
} Order;

/* With postage, which is dearer abroad and doubles for express, and with any gift wrapping. */
int order_cents(const Order *order);

/* Drops the items that cost nothing. */
void order_tidy(Order *order);

#endif
