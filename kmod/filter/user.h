/* SPDX-License-Identifier: GPL-2.0 OR LGPL-2.1-or-later */
/* What the filter needs of the kernel, for building it into a program. */
#ifndef BG_FILTER_USER_H
#define BG_FILTER_USER_H

#include <endian.h>
#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define U32_MAX UINT32_MAX
#define U64_MAX UINT64_MAX

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define DIV_ROUND_UP(n, d) (((n) + (d)-1) / (d))
#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define OPTIMIZER_HIDE_VAR(x) __asm__("" : "+r"(x))

#define unlikely(x) __builtin_expect(!!(x), 0)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min_t(type, a, b) min((type)(a), (type)(b))
#define clamp(x, low, high) min(max(x, low), high)
#define cpu_to_le64 htole64
#define le64_to_cpu le64toh
#define hweight64 __builtin_popcountll
#define fls fls64
#define kvfree free

/* A program that builds tables supplies this, and bg_table_alloc(). */
u64 get_random_u64(void);

static inline void cond_resched(void)
{
}

static inline int fls64(u64 x)
{
	return x ? 64 - __builtin_clzll(x) : 0;
}

static inline u64 rol64(u64 x, unsigned int bits)
{
	return x << bits % 64 | x >> -bits % 64;
}

static inline u32 get_unaligned_le32(const void *from)
{
	u32 value;

	memcpy(&value, from, sizeof(value));
	return le32toh(value);
}

static inline u64 get_unaligned_le64(const void *from)
{
	u64 value;

	memcpy(&value, from, sizeof(value));
	return le64toh(value);
}

#endif /* BG_FILTER_USER_H */
