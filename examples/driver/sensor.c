/* The driver under test. It knows nothing of Testkit. */
#include "sensor.h"

enum { ADDRESS = 0x48, ATTEMPTS = 3, PAUSE_MILLISECONDS = 10 };

hal_status sensor_read(int *temperature) {
    static const uint8_t measure[] = {0x01, 0x80};
    hal_status status = hal_i2c_write(HAL_I2C1, ADDRESS, measure, sizeof measure);
    for (int attempt = 1; status == HAL_BUSY && attempt < ATTEMPTS; attempt++) {
        hal_delay(PAUSE_MILLISECONDS);
        status = hal_i2c_write(HAL_I2C1, ADDRESS, measure, sizeof measure);
    }
    uint8_t raw[2];
    if (status == HAL_OK) status = hal_i2c_read(HAL_I2C1, ADDRESS, raw, sizeof raw);
    if (status == HAL_ERROR) hal_reset();
    if (status == HAL_OK) *temperature = (int16_t)(raw[0] << 8 | raw[1]) * 100 / 256;
    return status;
}
