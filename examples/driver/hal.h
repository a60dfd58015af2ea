/* The hardware abstraction layer, as a chip's vendor supplies it. */
#ifndef HAL_H
#define HAL_H

#include <stdint.h>

typedef enum { HAL_OK, HAL_BUSY, HAL_ERROR } hal_status;

typedef struct {
    volatile uint32_t control, data;
} hal_i2c;

#define HAL_I2C1 ((hal_i2c *)0x40005400)

hal_status hal_i2c_write(hal_i2c *bus, uint8_t address, const uint8_t *data, uint16_t size);
hal_status hal_i2c_read(hal_i2c *bus, uint8_t address, uint8_t *data, uint16_t size);
void hal_delay(uint32_t milliseconds);
_Noreturn void hal_reset(void);

#endif
