/* Plain functions for the consumer projects to replace. */
#ifndef UART_H
#define UART_H

int uart_receive(int port);
int uart_ports(void);

#endif
