/* Orders from a builder: each test names only what matters to it. */
#include "order_builder.gen.h"

#include <testkit/criterion.h>

TK_TEST(order, costs_its_items_and_postage) {
    OrderBuilder *order = order_builder_new(t);
    order_append_items(order, (Item){"tea", 450});
    order_with_options_entry(order, "wrap", "gift");
    tk_equal(t, order_cents(order_builder_build(order)), 450 + 150 + 300);
}

TK_TEST(order, costs_more_abroad) {
    /* clang-format off */
    OrderBuilder *abroad = tk_chain(order_builder_new(t),
                                    (order_with_customer_country, "FR"),
                                    (order_append_items, (Item){"tea", 450}));
    OrderBuilder *hurried = order_with_express(order_builder_clone(abroad), 1);
    /* clang-format on */
    tk_equal(t, order_cents(order_builder_build(abroad)), 450 + 900);
    tk_equal(t, order_cents(order_builder_build(hurried)), 450 + 1800);
}

static void give_away_first(Order *order, void *context) {
    (void)context;
    order->items[0].cents = 0;
}

TK_TEST(order, loses_its_free_items) {
    OrderBuilder *builder = order_with_items(order_builder_new(t), (Item[]){{"tea", 450}, {"cup", 700}}, 2);
    Order *order = order_builder_build(order_builder_mutate(builder, give_away_first, NULL));
    order_tidy(order);
    tk_equal_as(t, Order, *order, *order_builder_build(order_with_items(builder, &(Item){"cup", 700}, 1)));
}
