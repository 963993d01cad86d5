// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>

#include "key.h"

/* Of the name, or of the address in network order. */
size_t bg_key_size(const struct bg_key *key)
{
	if (bg_key_is_name(key))
		return key->length;
	return key->type == BLOOMGATE_KEY_IPV4 ? 4 : 16;
}

void bg_key_write(const struct bg_key *key, u8 *to)
{
	if (bg_key_is_name(key)) {
		memcpy(to, key->name, key->length);
	} else if (key->type == BLOOMGATE_KEY_IPV4) {
		put_unaligned_be32(key->addr.high >> 32, to);
	} else {
		put_unaligned_be64(key->addr.high, to);
		put_unaligned_be64(key->addr.low, to + 8);
	}
}

/* For the names of sets, lists and owners, which may be empty here. */
bool bg_label_is_valid(const char *label, size_t size)
{
	size_t i;

	for (i = 0; i < size && label[i]; i++)
		if (!isascii(label[i]) || !isgraph(label[i]))
			return false;
	return i < size;
}
