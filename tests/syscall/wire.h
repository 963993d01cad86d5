/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Real packets from any source: UDP, written to a tun device. The stack deals
 * with one within the write, so whether it arrived is known at once.
 */
#ifndef TESTS_WIRE_H
#define TESTS_WIRE_H

#include "device.h"

#define WIRE_INTERFACE "wire"
#define WIRE_HOST4 "10.98.0.1"
#define WIRE_HOST6 "fd98::1"
#define WIRE_SOURCE_PORT 4000
#define WIRE_PACKET4_SIZE 28
#define WIRE_PACKET6_SIZE 48

/* A group set-up for cmocka. The device goes when the process ends. */
int wire_setup(void **state);
/* The port of the calling thread's own socket. */
uint16_t wire_port(void);
/* Closes that socket. */
void wire_leave(void);
bool key_arrives(struct bloomgate_key source);
bool arrives(const char *source);
/* Whether a datagram to this IPv4 address can be sent. */
bool departs(const char *destination);

#endif
