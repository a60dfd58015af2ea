/* The code under test. */
#include "uart.h"

int driver_poll(void) { return uart_receive(uart_ports() - 1); }
