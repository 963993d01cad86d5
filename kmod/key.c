// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>

#include "key.h"
#include "refuse.h"

/* The policy has bounded the length. A name stays inside @attr. */
int bg_key_from_attr(struct bg_key *key, const struct nlattr *attr,
		     struct netlink_ext_ack *extack)
{
	const u8 *data = nla_data(attr);
	int size = nla_len(attr) - 1;

	if (data[0] == BLOOMGATE_KEY_NAME)
		*key = bg_key_name(data + 1, size);
	else if (data[0] == BLOOMGATE_KEY_IPV4 && size == 4)
		*key = bg_key4(get_unaligned_be32(data + 1));
	else if (data[0] == BLOOMGATE_KEY_IPV6 && size == 16)
		*key = bg_key6(bg_addr_read(data + 1));
	else
		return bg_refuse(extack, -EINVAL,
				 "the key is neither an address nor a name");
	return 0;
}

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
