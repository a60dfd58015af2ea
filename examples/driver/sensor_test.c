/* The driver against a stub of its HAL. */
#include "hal_stub.gen.h"
#include "sensor.h"

#include <testkit/criterion.h>

TK_TEST(sensor, measures_and_then_reads) {
    hal_stub *hal = hal_stub_new(t, .strict = 1);
    tk_returns(hal->hal_i2c_read, HAL_OK, .set = {tk_out_bytes(data, "\x19\x80", 2)});
    tk_in_order(tk_expect(hal->hal_i2c_write, .times = 1, .where = {tk_arg_bytes(data, "\x01\x80", 2)}),
                tk_expect(hal->hal_i2c_read, .times = 1, .where = {tk_arg(bus, HAL_I2C1)}));

    int temperature = 0;
    tk_equal_status_as(t, hal_status, sensor_read(&temperature), HAL_OK);
    tk_equal(t, temperature, 2550);
}

TK_TEST(sensor, retries_a_busy_bus) {
    hal_stub *hal = hal_stub_new(t);
    tk_returns(hal->hal_i2c_read, HAL_OK, .set = {tk_out_bytes(data, "\xff\x00", 2)});
    tk_fault(hal->hal_i2c_write, HAL_BUSY, .first = 2);

    int temperature = 0;
    tk_equal(t, sensor_read(&temperature), HAL_OK);
    tk_equal(t, temperature, -100);
    tk_equal(t, tk_call_count(hal->hal_delay), 2);
    tk_equal(t, tk_call(hal->hal_i2c_write, 2)->address, 0x48);
}

static void read_sensor(void *temperature) { sensor_read(temperature); }

TK_TEST(sensor, resets_the_chip_when_the_bus_fails) {
    hal_stub_new(t, .on.hal_i2c_read.returns = HAL_ERROR, .on.hal_reset.times = 1);
    int temperature = 0;
    tk_true(t, tk_catch_noreturn(read_sensor, &temperature));
}
