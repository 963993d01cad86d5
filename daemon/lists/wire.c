// SPDX-License-Identifier: GPL-2.0
#include "lists/wire.h"

#include <sys/socket.h>

union file_control {
	struct cmsghdr header;
	char room[CMSG_SPACE(sizeof(int))];
};

static int send_all(int socket, const void *data, size_t size, int file)
{
	struct iovec rest = { (void *)data, size };
	struct msghdr message = { .msg_iov = &rest, .msg_iovlen = 1 };
	union file_control control = { .room = { 0 } };

	if (file >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(file));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &file, sizeof(file));
		message.msg_control = &control;
		message.msg_controllen = sizeof(control);
	}
	while (rest.iov_len) {
		const ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);

		if (sent < 0 && errno == EINTR)
			continue;
		if (sent < 0)
			return -errno;
		rest.iov_base = (char *)rest.iov_base + sent;
		rest.iov_len -= sent;
		message.msg_controllen = 0;
	}
	return 0;
}

int wire_send(int socket, enum wire_type type, const void *payload, size_t size,
	      int file)
{
	const struct wire_header header = { WIRE_VERSION, type, size };
	int err;

	if (size > WIRE_MAX_PAYLOAD)
		return -EMSGSIZE;
	err = send_all(socket, &header, sizeof(header), file);
	return err ? err : send_all(socket, payload, size, -1);
}

static int receive_all(int socket, void *data, size_t size, int *file)
{
	struct iovec rest = { data, size };
	union file_control control;

	while (rest.iov_len) {
		struct msghdr message = {
			.msg_iov = &rest,
			.msg_iovlen = 1,
			.msg_control = &control,
			.msg_controllen = file ? sizeof(control) : 0,
		};
		const ssize_t got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);

		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0)
			return got && errno != ECONNRESET ? -errno : -EPIPE;
		if (file && CMSG_FIRSTHDR(&message))
			memcpy(file, CMSG_DATA(&control.header), sizeof(*file));
		rest.iov_base = (char *)rest.iov_base + got;
		rest.iov_len -= got;
	}
	return 0;
}

int wire_receive_header(int socket, struct wire_header *header, int *file)
{
	int err;

	if (file)
		*file = -1;
	err = receive_all(socket, header, sizeof(*header), file);
	if (!err && (header->version != WIRE_VERSION ||
		     header->size > WIRE_MAX_PAYLOAD))
		return -EPROTO;
	return err;
}

int wire_receive(int socket, void *payload, size_t size)
{
	return receive_all(socket, payload, size, NULL);
}

int wire_receive_struct(int socket, const struct wire_header *header,
			void *payload, size_t size)
{
	return header->size == size ? wire_receive(socket, payload, size) :
				      -EPROTO;
}
