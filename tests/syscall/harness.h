/* SPDX-License-Identifier: GPL-2.0 */
/* What every suite of raw system calls starts from. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <cmocka.h>

#include "uapi/bloomgate_netlink.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* For threads, child processes and plumbing, where cmocka cannot jump out. */
#define require(condition) \
	((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
_Noreturn void give_up(const char *file, int line, const char *condition);

/* A case that starts with a freshly loaded module. */
#define CASE(function) \
	cmocka_unit_test_setup_teardown(function, case_setup, case_teardown)
int case_setup(void **state);
int case_teardown(void **state);

void module_load_with(const char *parameters);
void module_load(void);
void module_unload(void);

void write_file(const char *path, const char *text);
/* The number after @label in a file such as /proc/meminfo. */
long read_figure(const char *path, const char *label);
long env_number(const char *name, long fallback);
/* Kilobytes that the kernel holds and cannot give back. */
long kernel_memory(void);
double seconds_now(void);
void sleep_ms(long milliseconds);
bool all_zero(const void *data, size_t size);
void *zeroed(size_t count, size_t size);
/* The last @size bytes before a page that cannot be touched. */
void *before_hole(size_t size);

/* The next of a seeded sequence, below @limit. */
uint32_t random_below(uint64_t *state, uint32_t limit);

/* Runs @body in a child process; true if no require() failed there. */
bool in_child(void (*body)(void));
/* Runs @body(0) to @body(@count - 1) at once, and waits for all. */
void in_threads(unsigned int count, void (*body)(unsigned int));

#endif
