/* The stub replaces the real gauge, and can still call it. */
#include "gauge_stub.gen.h"

#include <testkit/criterion.h>

TK_TEST(gauge, is_replaced) {
    gauge_stub *gauge = gauge_stub_new(t);
    tk_returns(gauge->gauge_read, 3);
    tk_equal(t, gauge_read(), 3);
}

TK_TEST(gauge, is_spied_on) {
    gauge_stub *gauge = gauge_stub_new(t, .real = 1);
    tk_equal(t, gauge_read(), 7);
    tk_equal(t, tk_call_count(gauge->gauge_read), 1);
}
