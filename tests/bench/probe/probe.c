// SPDX-License-Identifier: GPL-2.0
/* For the benchmark's own single-CPU kernel only: it trusts its caller. */
#include <linux/bpf.h>
#include <linux/etherdevice.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/netfilter.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "probe.h"
/* The module exports nothing, so its filter is compiled in. */
#include "kmod/filter/bloom.c"
#include "kmod/key.h"
#include "kmod/memory.c"

static struct bg_bloom filter;

struct target {
	struct nf_hook_state state;
	const struct nf_hook_entries *hooks;
	struct net_device *far;
	struct sk_buff *skb;
	struct bpf_map *map, *allow_map;
	struct probe_prefix prefix;
};

static void put_ipv4(struct sk_buff *skb)
{
	struct iphdr *ip = skb_put_zero(skb, sizeof(*ip));

	skb->protocol = htons(ETH_P_IP);
	ip->version = 4;
	ip->ihl = sizeof(*ip) / 4;
	ip->ttl = IPDEFTTL;
	ip->protocol = IPPROTO_UDP;
	ip->tot_len = htons(sizeof(*ip) + sizeof(struct udphdr));
	ip->daddr = htonl(PROBE_HOST);
}

static void put_ipv6(struct sk_buff *skb)
{
	struct ipv6hdr *ip = skb_put_zero(skb, sizeof(*ip));

	skb->protocol = htons(ETH_P_IPV6);
	ip->version = 6;
	ip->hop_limit = IPDEFTTL;
	ip->nexthdr = IPPROTO_UDP;
	ip->payload_len = htons(sizeof(struct udphdr));
	ipv6_addr_set(&ip->daddr, htonl(0xfd990000), 0, 0, htonl(1));
}

static struct sk_buff *make_packet(struct net_device *near, bool ipv4)
{
	struct sk_buff *skb = netdev_alloc_skb(near, 128);
	struct udphdr *udp;

	if (!skb)
		return NULL;
	skb_reset_network_header(skb);
	(ipv4 ? put_ipv4 : put_ipv6)(skb);
	skb_set_transport_header(skb, skb->len);
	udp = skb_put_zero(skb, sizeof(*udp));
	udp->source = udp->dest = htons(PROBE_PORT);
	udp->len = htons(sizeof(*udp));
	skb->ip_summed = CHECKSUM_UNNECESSARY;
	return skb;
}

static __always_inline bool hooks_drop(struct target *t)
{
	unsigned int i, verdict = NF_ACCEPT;

	for (i = 0; i < t->hooks->num_hook_entries && verdict == NF_ACCEPT; i++)
		verdict = nf_hook_entry_hookfn(&t->hooks->hooks[i], t->skb,
					       &t->state);
	return verdict != NF_ACCEPT;
}

static bool veth_drops(struct target *t)
{
	const struct ipstats_mib *stats =
		raw_cpu_ptr(t->state.net->mib.ip_statistics);
	u64 delivered = stats->mibs[IPSTATS_MIB_INDELIVERS];
	struct sk_buff *skb = skb_copy(t->skb, GFP_ATOMIC);

	if (!skb)
		return true;
	ip_send_check(ip_hdr(skb));
	skb->dev = t->far;
	eth_header(skb, t->far, ETH_P_IP, t->state.in->dev_addr, NULL, 0);
	dev_queue_xmit(skb);
	return stats->mibs[IPSTATS_MIB_INDELIVERS] == delivered;
}

static __always_inline bool trie_holds(struct bpf_map *map, struct target *t)
{
	return map && map->ops->map_lookup_elem(map, &t->prefix);
}

static u64 filter_hash(const void *address)
{
	const struct bg_key key = bg_key4(be32_to_cpup(address));

	return bg_key_hash(&key, &filter.hasher);
}

/* A call, as the BPF map's is. */
static noinline bool filter_holds(const void *address)
{
	return bg_bloom_test(&filter, filter_hash(address));
}

static __always_inline bool drops(struct target *t, enum probe_path path)
{
	switch (path) {
	case PROBE_HOOKS:
		return hooks_drop(t);
	case PROBE_VETH:
		return veth_drops(t);
	case PROBE_TRIE:
		return trie_holds(t->map, t) && !trie_holds(t->allow_map, t);
	case PROBE_BLOOM:
		return !t->map->ops->map_peek_elem(t->map, t->prefix.address);
	case PROBE_FILTER:
		return filter_holds(t->prefix.address);
	default:
		return false;
	}
}

static __always_inline void run_slice(struct target *t, enum probe_path path,
				      const u8 *keys, size_t size, u8 *dropped)
{
	struct sk_buff *skb = t->skb;
	void *source = size == 4 ? (void *)&ip_hdr(skb)->saddr :
				   &ipv6_hdr(skb)->saddr;
	int i;

	if (t->map || path == PROBE_FILTER)
		source = t->prefix.address;
	for (i = 0; i < PROBE_SLICE; i++) {
		__builtin_memcpy(source, keys + i * size, size);
		/* nftables frees what it drops. */
		refcount_set(&skb->users, 2);
		dropped[i] = drops(t, path);
		nf_reset_ct(skb);
		/* Real packets are too far apart to overlap their misses. */
		asm volatile("lfence" ::: "memory");
	}
	refcount_set(&skb->users, 1);
}

/* Each path and family gets a loop of its own, with no choice left in it. */
#define SLICE_CASE(path)                                       \
	case path:                                             \
		if (request->key_size == 4)                    \
			run_slice(t, path, keys, 4, dropped);  \
		else                                           \
			run_slice(t, path, keys, 16, dropped); \
		break

static u64 time_slice(struct target *t, const struct probe_request *request,
		      const u8 *keys, u8 *dropped)
{
	u64 start;

	guard(rcu)();
	start = ktime_get_ns();
	switch (request->path) {
		SLICE_CASE(PROBE_NOTHING);
		SLICE_CASE(PROBE_HOOKS);
		SLICE_CASE(PROBE_VETH);
		SLICE_CASE(PROBE_TRIE);
		SLICE_CASE(PROBE_BLOOM);
		SLICE_CASE(PROBE_FILTER);
	}
	return ktime_get_ns() - start;
}

static int aim(struct target *t, bool ipv4)
{
	static const struct nf_hook_entries no_hooks;
	struct net *net = current->nsproxy->net_ns;
	struct net_device *near = __dev_get_by_name(net, "near");
	struct nf_hook_entries __rcu **hooks;

	t->far = __dev_get_by_name(net, "far");
	if (!near || !t->far)
		return -ENODEV;
	nf_hook_state_init(&t->state, NF_INET_PRE_ROUTING,
			   ipv4 ? NFPROTO_IPV4 : NFPROTO_IPV6, near, NULL, NULL,
			   net, NULL);
	hooks = ipv4 ? net->nf.hooks_ipv4 : net->nf.hooks_ipv6;
	t->hooks = rcu_dereference_raw(hooks[NF_INET_PRE_ROUTING]) ?: &no_hooks;
	t->prefix.length = ipv4 ? 32 : 128;
	t->skb = make_packet(near, ipv4);
	return t->skb ? 0 : -ENOMEM;
}

static int run(struct target *t, const struct probe_request *request,
	       const u8 *keys)
{
	static u8 dropped[PROBE_SLICE];
	int err = aim(t, request->key_size == 4);
	u64 i, spent;

	for (i = 0; !err && i < request->count; i += PROBE_SLICE) {
		spent = time_slice(t, request, keys + i * request->key_size,
				   dropped);
		if (put_user(spent, request->nanoseconds + i / PROBE_SLICE) ||
		    copy_to_user(request->dropped + i, dropped, PROBE_SLICE))
			err = -EFAULT;
		cond_resched();
	}
	consume_skb(t->skb);
	return err;
}

static int fill(struct bpf_map *map, const struct probe_request *request,
		u8 *key)
{
	u64 i, value = 0;
	struct bloomgate_bloom shape;
	int err = 0;

	if (!map) {
		if (copy_from_user(&shape, request->shape, sizeof(shape)))
			return -EFAULT;
		get_random_bytes(shape.seed, sizeof(shape.seed));
		err = bg_bloom_init(&filter, &shape);
	}
	for (i = 0; !err && i < request->count; i++) {
		if (!map)
			bg_bloom_add(&filter, filter_hash(key));
		else if (map->map_type == BPF_MAP_TYPE_BLOOM_FILTER)
			err = map->ops->map_push_elem(map, key, BPF_ANY);
		else
			err = map->ops->map_update_elem(map, key, &value,
							BPF_ANY);
		key += request->key_size;
		cond_resched();
	}
	return err;
}

/* The caller's descriptor keeps the map alive. */
static struct bpf_map *borrow_map(int fd)
{
	struct bpf_map *map = bpf_map_get(fd);

	if (IS_ERR(map))
		return NULL;
	bpf_map_put(map);
	return map;
}

static long probe_ioctl(struct file *file, unsigned int command,
			unsigned long argument)
{
	struct probe_request request;
	struct target target = {};
	u8 *keys;
	int err;

	if (copy_from_user(&request, (void __user *)argument, sizeof(request)))
		return -EFAULT;
	target.map = borrow_map(request.map);
	target.allow_map = borrow_map(request.allow_map);
	keys = vmemdup_user(request.keys, request.count * request.key_size);
	if (IS_ERR(keys))
		return PTR_ERR(keys);
	err = command == PROBE_FILL ? fill(target.map, &request, keys) :
				      run(&target, &request, keys);
	kvfree(keys);
	return err;
}

static const struct file_operations probe_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = probe_ioctl,
};

static struct miscdevice probe_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "probe",
	.fops = &probe_operations,
};
module_misc_device(probe_device);

MODULE_DESCRIPTION("Times netfilter hooks and BPF maps");
MODULE_LICENSE("GPL");
MODULE_IMPORT_NS(BPF_INTERNAL);
