/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/bloomgate by bare ioctl, sharing no code with the product. */
#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include "harness.h"

/* Tells the failure of a whole call from the result for one key. */
#define CALL_FAILED(error) (-1000 - (error))

extern int device;

void device_open(void);
/* The call's result, or a negated errno. */
int device_call(unsigned long command, const void *argument);

/* An address or prefix if @text is one; otherwise a name that points at it. */
struct bloomgate_key key_of(const char *text);
struct bloomgate_key key_of_ipv4(uint32_t address);
uint32_t ipv4_of(struct bloomgate_key key);
struct bloomgate_request request_for(const char *set, const char *owner,
				     const struct bloomgate_key *keys,
				     int32_t *results, uint32_t count);

/* These return the key's result, or CALL_FAILED(). */
int submit(unsigned long command, const char *set, const char *owner,
	   struct bloomgate_key key);
int add(const char *set, const char *owner, const char *key, uint32_t seconds);
int lift(const char *set, const char *owner, const char *key);
int query(const char *set, const char *key);
int query_match(const char *set, const char *key, uint32_t flags,
		struct bloomgate_match *match);

/* For @count addresses from @first on: how many gave the result @wanted. */
uint32_t submit_many(unsigned long command, const char *set, const char *owner,
		     uint32_t first, uint32_t count, uint32_t seconds,
		     int32_t wanted);
/* Returns how many were new. */
uint32_t add_many(const char *set, const char *owner, uint32_t first,
		  uint32_t count, uint32_t seconds);
uint32_t query_many(const char *set, uint32_t first, uint32_t count,
		    enum bloomgate_verdict wanted);
int flush(const char *set, const char *owner);
struct bloomgate_info device_info(void);

#endif
