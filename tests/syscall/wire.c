// SPDX-License-Identifier: GPL-2.0
#include "wire.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/udp.h>
#include <sys/ioctl.h>
#include <linux/if_tun.h>

static int tun;
static __thread int receiver;
static __thread uint16_t port;

int wire_setup(void **state)
{
	struct ifreq request = { .ifr_name = WIRE_INTERFACE,
				 .ifr_flags = IFF_TUN | IFF_NO_PI };

	(void)state;
	/* NOLINTBEGIN(cert-env33-c): fixed commands */
	require(!system("modprobe tun"));
	tun = open("/dev/net/tun", O_RDWR | O_CLOEXEC);
	require(!ioctl(tun, TUNSETIFF, &request));
	return system("ip -batch - <<END\n"
		      "link set " WIRE_INTERFACE " up\n"
		      "address add " WIRE_HOST4 " dev " WIRE_INTERFACE "\n"
		      "route add default dev " WIRE_INTERFACE "\n"
		      "address add " WIRE_HOST6 " dev " WIRE_INTERFACE
		      " nodad\nEND");
	/* NOLINTEND(cert-env33-c) */
}

uint16_t wire_port(void)
{
	struct sockaddr_in6 address = { .sin6_family = AF_INET6 };
	socklen_t size = sizeof(address);

	if (port)
		return port;
	receiver = socket(AF_INET6, SOCK_DGRAM | SOCK_NONBLOCK, 0);
	require(!setsockopt(receiver, SOL_UDP, UDP_NO_CHECK6_RX, &(int){ 1 },
			    sizeof(int)));
	require(!bind(receiver, (struct sockaddr *)&address, size));
	require(!getsockname(receiver, (struct sockaddr *)&address, &size));
	port = ntohs(address.sin6_port);
	return port;
}

void wire_leave(void)
{
	if (port)
		close(receiver);
	port = 0;
}

static struct udphdr udp_header(void)
{
	return (struct udphdr){ .source = htons(WIRE_SOURCE_PORT),
				.dest = htons(wire_port()),
				.len = htons(sizeof(struct udphdr)) };
}

static uint16_t checksum(struct iphdr header)
{
	uint16_t words[sizeof(header) / 2];
	uint32_t sum = 0;

	memcpy(words, &header, sizeof(header));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		sum += words[i];
	return ~(sum % 0xffff);
}

static void send_ipv4(const uint8_t *source)
{
	struct {
		struct iphdr ip;
		struct udphdr udp;
	} packet = {
		{ .version = 4,
		  .ihl = 5,
		  .tot_len = htons(sizeof(packet)),
		  .ttl = 64,
		  .protocol = IPPROTO_UDP,
		  .daddr = inet_addr(WIRE_HOST4) },
		udp_header(),
	};

	memcpy(&packet.ip.saddr, source, 4);
	packet.ip.check = checksum(packet.ip);
	require(write(tun, &packet, sizeof(packet)) == WIRE_PACKET4_SIZE);
}

static void send_ipv6(const uint8_t *source)
{
	struct {
		struct ip6_hdr ip;
		struct udphdr udp;
	} packet = {
		{ .ip6_flow = htonl(6 << 28),
		  .ip6_plen = htons(sizeof(packet.udp)),
		  .ip6_nxt = IPPROTO_UDP,
		  .ip6_hlim = 64 },
		udp_header(),
	};

	memcpy(&packet.ip.ip6_src, source, 16);
	inet_pton(AF_INET6, WIRE_HOST6, &packet.ip.ip6_dst);
	require(write(tun, &packet, sizeof(packet)) == WIRE_PACKET6_SIZE);
}

bool key_arrives(struct bloomgate_key source)
{
	if (source.type == BLOOMGATE_KEY_IPV4)
		send_ipv4(source.addr);
	else
		send_ipv6(source.addr);
	return recv(receiver, NULL, 0, 0) == 0;
}

bool arrives(const char *source)
{
	return key_arrives(key_of(source));
}

bool departs(const char *destination)
{
	const struct sockaddr_in to = { .sin_family = AF_INET,
					.sin_port = htons(WIRE_SOURCE_PORT),
					.sin_addr = {
						inet_addr(destination) } };

	wire_port();
	return !sendto(receiver, "", 0, 0, (const void *)&to, sizeof(to));
}
