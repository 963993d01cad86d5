// SPDX-License-Identifier: GPL-2.0
#include "plan/host.h"

#include <ifaddrs.h>
#include <netinet/in.h>
#include <pthread.h>
#include <pwd.h>

#include "lib/local.h"
#include "lib/name.h"

static int add_addresses(struct keys *keys)
{
	struct local_table table;
	int err = local_read(&table);

	for (size_t i = 0; !err && i < table.count; i++) {
		struct range range;

		range_from_key(&range, &table.prefixes[i]);
		err = keys_add_range(keys, &range);
	}
	local_free(&table);
	return err;
}

static int add_accounts(struct keys *keys)
{
	/* The C library has one cursor for the whole process. */
	static pthread_mutex_t cursor = PTHREAD_MUTEX_INITIALIZER;
	const struct passwd *account;
	int err = 0;

	pthread_mutex_lock(&cursor);
	setpwent();
	while (!err && (account = getpwent())) {
		char name[NAME_SIZE];
		const int length = name_normalise(
			account->pw_name, strlen(account->pw_name), name);

		if (length > 0)
			err = keys_add_name(keys, name, (size_t)length);
	}
	endpwent();
	pthread_mutex_unlock(&cursor);
	return err;
}

/* A private address counts: behind NAT, the world reaches it too. */
static void note_family(struct host *host, const struct sockaddr *address)
{
	const struct sockaddr_in *ipv4 = (const void *)address;
	const struct sockaddr_in6 *ipv6 = (const void *)address;

	if (address->sa_family == AF_INET)
		host->has_ipv4 |= ntohl(ipv4->sin_addr.s_addr) >> 24 !=
				  IN_LOOPBACKNET;
	else if (address->sa_family == AF_INET6)
		host->has_ipv6 |= !IN6_IS_ADDR_LOOPBACK(&ipv6->sin6_addr) &&
				  !IN6_IS_ADDR_LINKLOCAL(&ipv6->sin6_addr);
}

static int find_families(struct host *host)
{
	struct ifaddrs *all;

	if (getifaddrs(&all))
		return -errno;
	for (const struct ifaddrs *one = all; one; one = one->ifa_next)
		if (one->ifa_addr)
			note_family(host, one->ifa_addr);
	freeifaddrs(all);
	return 0;
}

int host_read(struct host *host)
{
	int err;

	*host = (struct host){ 0 };
	err = find_families(host) ?: add_addresses(&host->local);
	err = err ?: add_accounts(&host->local);
	err = err ?: keys_merge(&host->local);
	if (err)
		host_free(host);
	return err;
}

void host_free(struct host *host)
{
	keys_free(&host->local);
}

static bool same_bytes(const struct buffer *a, const struct buffer *b)
{
	return a->size == b->size &&
	       (!a->size || !memcmp(a->data, b->data, a->size));
}

bool host_equal(const struct host *a, const struct host *b)
{
	return a->has_ipv4 == b->has_ipv4 && a->has_ipv6 == b->has_ipv6 &&
	       same_bytes(&a->local.v4, &b->local.v4) &&
	       same_bytes(&a->local.v6, &b->local.v6) &&
	       same_bytes(&a->local.names, &b->local.names);
}
