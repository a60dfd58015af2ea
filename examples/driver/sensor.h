/* A temperature sensor on the first I2C bus. */
#ifndef SENSOR_H
#define SENSOR_H

#include "hal.h"

/* In hundredths of a degree. A busy bus is tried three times; one that has failed resets the chip. */
hal_status sensor_read(int *temperature);

#endif
