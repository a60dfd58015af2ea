/* A hand-written test that records through the proxies of habits.h. */
#include "habits_proxy.gen.h"

#include <testkit/criterion.h>

TK_TEST(habits, recorded) {
    tk_recorder *recorder = tk_test_recorder(t);
    meter_proxy_record(recorder);
    safe_proxy_record(recorder);
    ticks_proxy_record(recorder);
    tick();
    tick();
    for (int round = 0; round < 2; round++) {
        Meter meter; /* at the same address each time, and never freed */
        meter_init(&meter);
        meter_add(&meter, 3);
        meter_mean(&meter);
        meter_unit(&meter);
        meter_summary(&meter);
        meter_describe(&meter, NULL, 0);
    }
    Safe *safe = safe_old();
    safe_proxy_attach(safe);
    size_t length = 0;
    for (unsigned key = 0; key < 30; key++) safe->ops->put(safe, key, "gold", 4);
    safe->ops->get(safe, 1, NULL, 0, &length);
    safe->ops->close(safe);
    meter_proxy_record(NULL);
    safe_proxy_record(NULL);
    ticks_proxy_record(NULL);
}
