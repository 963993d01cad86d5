// SPDX-License-Identifier: GPL-2.0
/*
 * nftables, ipset and BPF maps, each in the form that suits the list best.
 * Their own tools create sets and rules. Entries go in by netlink, because
 * those tools take minutes over a large list in User-Mode Linux.
 */
#include <arpa/inet.h>
#include <libmnl/libmnl.h>
#include <linux/bpf.h>
#include <linux/netfilter.h>
#include <linux/netfilter/ipset/ip_set.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "keys/number.h"
#include "measure.h"

#define BATCH_BYTES (16 << 20)

static char batch[BATCH_BYTES + (128 << 10)];

/* Gathers entries, and hands them on MESSAGE_KEYS at a time. */
struct loader {
	void (*send)(struct loader *loader);
	const char *set;
	int socket, map;
	bool hosts;
	size_t batch_size, count;
	struct range entries[MESSAGE_KEYS];
};

static void loader_flush(struct loader *loader)
{
	if (loader->count)
		loader->send(loader);
	loader->count = 0;
}

static void loader_add(const struct range *entry, void *context)
{
	struct loader *loader = context;

	loader->entries[loader->count++] = *entry;
	if (loader->count == MESSAGE_KEYS)
		loader_flush(loader);
}

int netfilter_open(void)
{
	const int fd = must(socket(AF_NETLINK, SOCK_RAW, NETLINK_NETFILTER));
	const int size = sizeof(batch);

	must(setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size)));
	return fd;
}

static struct nlmsghdr *put_message(void *at, int type, enum family family)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(at);
	struct nfgenmsg *header =
		mnl_nlmsg_put_extra_header(message, sizeof(*header));

	message->nlmsg_type = type;
	message->nlmsg_flags = NLM_F_REQUEST;
	header->nfgen_family = family == FAMILY_IPV4 ? NFPROTO_IPV4 :
						       NFPROTO_IPV6;
	header->res_id = htons(NFNL_SUBSYS_NFTABLES);
	return message;
}

/* The kernel has answered, if at all, by the time that send() returns. */
static int exchange(int fd, size_t size)
{
	struct {
		struct nlmsghdr header;
		struct nlmsgerr body;
	} answer;

	must(send(fd, batch, size, 0));
	if (recv(fd, &answer, sizeof(answer), MSG_DONTWAIT) < 0)
		return 0;
	return answer.body.error;
}

const char *nft_family(const struct keys *list)
{
	return list_family(list) == FAMILY_IPV4 ? "ip" : "ip6";
}

static void nft_put_bound(struct nlmsghdr *message, struct number bound,
			  enum family family, bool is_end)
{
	struct nlattr *element = mnl_attr_nest_start(message, NFTA_LIST_ELEM);
	struct nlattr *key = mnl_attr_nest_start(message, NFTA_SET_ELEM_KEY);
	uint32_t words[FAMILY_IPV6];

	number_store(words, bound, family);
	for (unsigned int i = 0; i < family; i++)
		words[i] = htonl(words[i]);
	mnl_attr_put(message, NFTA_DATA_VALUE, family * sizeof(*words), words);
	mnl_attr_nest_end(message, key);
	if (is_end)
		mnl_attr_put_u32(message, NFTA_SET_ELEM_FLAGS,
				 htonl(NFT_SET_ELEM_INTERVAL_END));
	mnl_attr_nest_end(message, element);
}

static void nft_put_marker(struct loader *loader, int type)
{
	loader->batch_size +=
		put_message(batch + loader->batch_size, type, FAMILY_IPV4)
			->nlmsg_len;
}

static void nft_commit(struct loader *loader)
{
	nft_put_marker(loader, NFNL_MSG_BATCH_END);
	must(exchange(loader->socket, loader->batch_size));
	loader->batch_size = 0;
	nft_put_marker(loader, NFNL_MSG_BATCH_BEGIN);
}

static void nft_send(struct loader *loader)
{
	const enum family family = loader->entries->family;
	struct nlmsghdr *message = put_message(
		batch + loader->batch_size,
		NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_NEWSETELEM, family);
	struct nlattr *elements;

	mnl_attr_put_strz(message, NFTA_SET_ELEM_LIST_TABLE, "bench");
	mnl_attr_put_strz(message, NFTA_SET_ELEM_LIST_SET, loader->set);
	elements = mnl_attr_nest_start(message, NFTA_SET_ELEM_LIST_ELEMENTS);
	for (size_t i = 0; i < loader->count; i++) {
		const struct span span = span_of(&loader->entries[i]);

		nft_put_bound(message, span.first, family, false);
		if (!loader->hosts)
			nft_put_bound(message, number_next(span.last), family,
				      true);
	}
	mnl_attr_nest_end(message, elements);
	loader->batch_size += message->nlmsg_len;
	if (loader->batch_size > BATCH_BYTES)
		nft_commit(loader);
}

/* Leaves the braces of the set and the table open. */
static const char *nft_declaration(const char *set, const struct keys *list)
{
	char form[32] = "flags interval";
	static char text[256];

	if (list_is_hosts(list))
		snprintf(form, sizeof(form), "size %zu",
			 list_each(list, true, NULL, NULL));
	snprintf(text, sizeof(text),
		 "table %s bench { set %s { type ipv%d_addr; %s;",
		 nft_family(list), set, list->v4.size ? 4 : 6, form);
	return text;
}

void nft_load(const char *set, const struct keys *list)
{
	struct loader loader = { nft_send, set, netfilter_open(),
				 .hosts = list_is_hosts(list) };

	shell("nft '%s }; }'", nft_declaration(set, list));
	nft_put_marker(&loader, NFNL_MSG_BATCH_BEGIN);
	list_each_range(list, loader.hosts, loader_add, &loader);
	loader_flush(&loader);
	nft_commit(&loader);
	close(loader.socket);
}

static void print_element(const struct range *entry, void *context)
{
	char text[RANGE_TEXT_SIZE];

	range_format(entry, text);
	fprintf(context, "%s,\n", text);
}

void print_nft(char **arguments)
{
	struct keys list;

	list_read(arguments[0], &list);
	puts(nft_declaration("lists", &list));
	/* "add element" would take twice the time and memory. */
	puts("elements = {");
	list_each_range(&list, list_is_hosts(&list), print_element, stdout);
	puts("}; }; }");
}

int ipset_call(int fd, int command, const char *set,
	       const struct range *prefixes, size_t count)
{
	struct nlmsghdr *message = put_message(
		batch, NFNL_SUBSYS_IPSET << 8 | command, prefixes->family);
	const int type = prefixes->family == FAMILY_IPV4 ?
				 IPSET_ATTR_IPADDR_IPV4 :
				 IPSET_ATTR_IPADDR_IPV6;
	struct nlattr *all = NULL, *data, *address;
	struct bloomgate_key key;

	mnl_attr_put_u8(message, IPSET_ATTR_PROTOCOL, IPSET_PROTOCOL);
	mnl_attr_put_strz(message, IPSET_ATTR_SETNAME, set);
	if (count > 1) {
		mnl_attr_put_u32(message, IPSET_ATTR_LINENO, 0);
		all = mnl_attr_nest_start(message, IPSET_ATTR_ADT);
	}
	for (size_t i = 0; i < count; i++) {
		range_to_key(&prefixes[i], &key);
		data = mnl_attr_nest_start(message, IPSET_ATTR_DATA);
		address = mnl_attr_nest_start(message, IPSET_ATTR_IP);
		mnl_attr_put(message, type | NLA_F_NET_BYTEORDER,
			     4 * prefixes->family, key.addr);
		mnl_attr_nest_end(message, address);
		if (!range_is_address(&prefixes[i]))
			mnl_attr_put_u8(message, IPSET_ATTR_CIDR, key.length);
		mnl_attr_nest_end(message, data);
	}
	if (all)
		mnl_attr_nest_end(message, all);
	return exchange(fd, message->nlmsg_len);
}

static void ipset_send(struct loader *loader)
{
	must(ipset_call(loader->socket, IPSET_CMD_ADD, loader->set,
			loader->entries, loader->count));
}

static const char *ipset_declaration(const char *set, const struct keys *list,
				     bool presized)
{
	const bool hosts = list_is_hosts(list);
	static char text[256];

	snprintf(text, sizeof(text),
		 "create %s hash:%s family %s hashsize %zu maxelem %u", set,
		 hosts ? "ip" : "net", list->v4.size ? "inet" : "inet6",
		 presized ? list_each(list, hosts, NULL, NULL) : 64,
		 UINT32_MAX);
	return text;
}

void ipset_load(const char *set, const struct keys *list, bool presized)
{
	struct loader loader = { ipset_send, set, netfilter_open(),
				 .hosts = list_is_hosts(list) };

	shell("ipset %s", ipset_declaration(set, list, presized));
	list_each(list, loader.hosts, loader_add, &loader);
	loader_flush(&loader);
	close(loader.socket);
}

void print_ipset(char **arguments)
{
	struct keys list;

	list_read(arguments[0], &list);
	puts(ipset_declaration("lists", &list, true));
	list_each(&list, list_is_hosts(&list), print_entry, "add lists ");
}

static int map_new(union bpf_attr attributes)
{
	return must(syscall(SYS_bpf, BPF_MAP_CREATE, &attributes,
			    offsetof(union bpf_attr, map_extra) +
				    sizeof(attributes.map_extra)));
}

static void trie_send(struct loader *loader)
{
	struct probe_prefix prefixes[MESSAGE_KEYS];
	struct bloomgate_key key;

	for (size_t i = 0; i < loader->count; i++) {
		range_to_key(&loader->entries[i], &key);
		prefixes[i].length = key.length;
		memcpy(prefixes[i].address, key.addr, sizeof(key.addr));
	}
	probe_fill(loader->map, NULL, prefixes, sizeof(*prefixes),
		   loader->count);
}

void trie_add(int map, const struct keys *list)
{
	struct loader loader = { trie_send, .map = map };

	list_each(list, false, loader_add, &loader);
	loader_flush(&loader);
}

int trie_load(const struct keys *list)
{
	const int map = map_new((union bpf_attr){
		.map_type = BPF_MAP_TYPE_LPM_TRIE,
		.key_size = sizeof(uint32_t) * (1 + list_family(list)),
		.value_size = 1,
		.max_entries = UINT32_MAX,
		.map_flags = BPF_F_NO_PREALLOC });

	trie_add(map, list);
	return map;
}

int bloom_map_new(size_t capacity, unsigned int hashes)
{
	return map_new((union bpf_attr){ .map_type = BPF_MAP_TYPE_BLOOM_FILTER,
					 .value_size = sizeof(uint32_t),
					 .max_entries = capacity,
					 .map_extra = hashes });
}
