/* SPDX-License-Identifier: GPL-2.0 */
/* The tests' hold on the filter's randomness and memory. */
#ifndef TESTS_FILTER_ENV_H
#define TESTS_FILTER_ENV_H

#include "kmod/filter/env.h"

/* The whole state of get_random_u64(). */
extern u64 filter_seed;

/* If positive, counts allocations down, and fails the one that reaches 0. */
extern int filter_fail_nth;

#endif
