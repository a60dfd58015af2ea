/* The real functions, in one file, so that a program that needs one of them gets both. */
#include "uart.h"

int uart_receive(int port) { return 100 + port; }

int uart_ports(void) { return 2; }
