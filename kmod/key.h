/* SPDX-License-Identifier: GPL-2.0 */
/* An address, a prefix or a name, in the one form that every lookup takes. */
#ifndef BG_KEY_H
#define BG_KEY_H

#include "filter/hash.h"
#include "filter/ranges6.h"

#define BG_KEY_TYPES BLOOMGATE_KEY_NAME

struct bg_key {
	union {
		struct bg_addr addr; /* IPv4 in the top 32 bits */
		const u8 *name;
	};
	u16 length; /* of a prefix in bits, of a name in bytes */
	u8 type;
};

int bg_key_from_prefix(struct bg_key *key, u8 type, const u8 addr[16],
		       u16 length);
int bg_key_from_attr(struct bg_key *key, const struct nlattr *attr,
		     struct netlink_ext_ack *extack);
size_t bg_key_size(const struct bg_key *key);
void bg_key_write(const struct bg_key *key, u8 *to);
bool bg_key_equal(const struct bg_key *a, const struct bg_key *b);
bool bg_key_holds(const struct bg_key *prefix, const struct bg_key *key);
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

/* A name, or a prefix that is one address. */
static inline bool bg_key_is_single(const struct bg_key *key)
{
	return bg_key_is_name(key) ||
	       key->length == (key->type == BLOOMGATE_KEY_IPV4 ? 32 : 128);
}

/* A word whose first @bits bits are set; any number of them will do. */
static inline u64 bg_mask64(int bits)
{
	return bits > 0 ? U64_MAX << (64 - min(bits, 64)) : 0;
}

/* The prefix of @length bits that holds an address. */
static inline struct bg_key bg_key_cut(const struct bg_key *key, u16 length)
{
	return (struct bg_key){
		.addr = { key->addr.high & bg_mask64(length),
			  key->addr.low & bg_mask64(length - 64) },
		.length = length,
		.type = key->type,
	};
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
