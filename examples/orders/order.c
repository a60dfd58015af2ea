/* The price of an order. */
#include "order.h"

#include <string.h>

int order_cents(const Order *order) {
    int cents = (strcmp(order->customer.country, "GB") == 0 ? 300 : 900) * (order->express ? 2 : 1);
    for (size_t i = 0; i < order->item_count; i++) cents += order->items[i].cents;
    for (size_t i = 0; i < order->option_count; i++)
        if (strcmp(order->options[i].key, "wrap") == 0 && strcmp(order->options[i].value, "gift") == 0)
            cents += 150;
    return cents;
}

void order_tidy(Order *order) {
    size_t kept = 0;
    for (size_t i = 0; i < order->item_count; i++)
        if (order->items[i].cents) order->items[kept++] = order->items[i];
    order->item_count = kept;
}
