/* SPDX-License-Identifier: GPL-2.0 */
/* An address, a prefix or a name, in the one form that every lookup takes. */
#ifndef BG_KEY_H
#define BG_KEY_H

#include "filter/hash.h"
#include "filter/ranges6.h"

enum bg_family {
	BG_FAMILY_IPV4,
	BG_FAMILY_IPV6,
	BG_FAMILIES
};

struct bg_key {
	union {
		struct bg_addr addr; /* IPv4 in the top 32 bits */
		const u8 *name;
	};
	u16 length; /* of a prefix in bits, of a name in bytes */
	u8 type;
} __packed __aligned(4);

size_t bg_key_size(const struct bg_key *key);
void bg_key_write(const struct bg_key *key, u8 *to);
bool bg_label_is_valid(const char *label, size_t size);

static inline struct bg_key bg_key4(u32 addr)
{
	return (struct bg_key){ .addr.high = bg_point4(addr),
				.length = 32,
				.type = BLOOMGATE_KEY_IPV4 };
}

static inline struct bg_key bg_key6(struct bg_addr addr)
{
	return (struct bg_key){ .addr = addr,
				.length = 128,
				.type = BLOOMGATE_KEY_IPV6 };
}

static inline struct bg_key bg_key_name(const u8 *name, u16 length)
{
	return (struct bg_key){ .name = name,
				.length = length,
				.type = BLOOMGATE_KEY_NAME };
}

static inline struct bg_addr bg_addr_read(const u8 bytes[16])
{
	return (struct bg_addr){ get_unaligned_be64(bytes),
				 get_unaligned_be64(bytes + 8) };
}

static __always_inline bool bg_key_is_name(const struct bg_key *key)
{
	return key->type == BLOOMGATE_KEY_NAME;
}

/* Of a key that is no name. */
static __always_inline enum bg_family bg_key_family(const struct bg_key *key)
{
	return key->type - BLOOMGATE_KEY_IPV4;
}

/* A name, or a prefix that is one address. */
static inline bool bg_key_is_single(const struct bg_key *key)
{
	return bg_key_is_name(key) ||
	       key->length == (key->type == BLOOMGATE_KEY_IPV4 ? 32 : 128);
}

static __always_inline bool bg_key_equal(const struct bg_key *a,
					 const struct bg_key *b)
{
	if (a->type != b->type || a->length != b->length)
		return false;
	if (bg_key_is_name(a))
		return !memcmp(a->name, b->name, a->length);
	return a->addr.high == b->addr.high && a->addr.low == b->addr.low;
}

/* Would a ban on @prefix cover the single @key? */
static __always_inline bool bg_key_holds(const struct bg_key *prefix,
					 const struct bg_key *key)
{
	if (bg_key_is_name(key) || prefix->type != key->type)
		return bg_key_equal(prefix, key);
	return bg_addr_shares(prefix->addr, key->addr, prefix->length);
}

static __always_inline u64 bg_key_hash(const struct bg_key *key,
				       const struct bg_hasher *hasher)
{
	if (bg_key_is_name(key))
		return bg_hash_name(hasher, key->name, key->length);
	return bg_hash_words(hasher, key->addr.high, key->addr.low,
			     key->type << 16 | key->length);
}

#endif /* BG_KEY_H */
