// SPDX-License-Identifier: GPL-2.0
#include "cli/client.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/output.h"
#include "lib/device.h"
#include "lib/libbloomgate.h"

json_t *client_request(const struct invocation *call, const char *command)
{
	static const enum option_id passed_on[] = { OPTION_SET, OPTION_OWNER,
						    OPTION_REASON };
	json_t *request = must_have(json_pack(
		"{si ss}", "version", PROTOCOL_VERSION, "command", command));

	for (size_t i = 0; i < sizeof(passed_on) / sizeof(*passed_on); i++) {
		const char *value = call->options[passed_on[i]];

		if (value)
			must(json_object_set_new(
				     request, option_specs[passed_on[i]].name,
				     json_text(value, strlen(value))) ?
				     -ENOMEM :
				     0);
	}
	if (call->options[OPTION_FORCE])
		json_object_set_new(request, "force", json_true());
	return request;
}

static const char *socket_path(const struct invocation *call)
{
	return call->options[OPTION_SOCKET] ?: PROTOCOL_DEFAULT_SOCKET;
}

bool client_is_barred(const struct invocation *call)
{
	return access(socket_path(call), W_OK) && errno == EACCES &&
	       !access(BLOOMGATE_DEVICE, W_OK);
}

static int try_connect(const struct invocation *call)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int connection, err;

	if (!memccpy(address.sun_path, socket_path(call), '\0',
		     sizeof(address.sun_path)))
		return -ENAMETOOLONG;
	connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (connection < 0)
		return -errno;
	if (!connect(connection, (struct sockaddr *)&address, sizeof(address)))
		return connection;
	err = -errno;
	close(connection);
	return err;
}

static int connect_or_die(const struct invocation *call)
{
	const int result = try_connect(call);
	const char *path = socket_path(call);

	if (result >= 0)
		return result;
	if (result == -EACCES || result == -EPERM)
		die("no permission to use the daemon's socket %s: run this as root, for example with sudo",
		    path);
	if (result != -ENOENT && result != -ECONNREFUSED)
		die("cannot reach the daemon at %s: %s", path,
		    strerror(-result));
	if (device_open(NULL) == -ENODEV)
		die("the daemon bloomgated is not running at %s, and %s", path,
		    bloomgate_strerror(-ENODEV));
	die("the daemon bloomgated is not running at %s, though what it loaded is still enforced: start it with `systemctl start bloomgate`",
	    path);
}

FILE *client_send(const struct invocation *call, json_t *request,
		  const void *payload, size_t size)
{
	const int connection = connect_or_die(call);
	const sighandler_t handler = signal(SIGPIPE, SIG_IGN);
	const int err = protocol_send(connection, request, payload, size);

	signal(SIGPIPE, handler);
	/* A daemon that hangs up early has left its reason to be read. */
	if (err && err != -EPIPE && err != -ECONNRESET)
		die("cannot send to the daemon: %s", strerror(-err));
	return must_have(fdopen(connection, "r"));
}

static void check_answer(int err, const json_t *head)
{
	const char *refusal = text_at(head, "message");

	if (err == -ECONNRESET)
		die("the daemon ended before it answered, so this may or may not have been done: see `journalctl -u bloomgate`");
	if (err)
		die("cannot read the daemon's answer: %s", strerror(-err));
	if (word_is(head, "kind", "error"))
		die("%s%s", refusal,
		    flag_at(head, "force") && !strstr(refusal, "--force") ?
			    "; --force does it anyway" :
			    "");
}

bool client_next(FILE *answers, struct protocol_message *message)
{
	int err;

	while (!(err = protocol_receive(answers, message)) &&
	       word_is(message->head, "kind", "progress")) {
		show_progress(message->head);
		protocol_release(message);
	}
	show_progress(NULL);
	check_answer(err, message->head);
	if (!word_is(message->head, "kind", "done"))
		return true;
	json_object_del(message->head, "kind");
	return false;
}

struct protocol_message client_exchange(const struct invocation *call,
					json_t *request, const void *payload,
					size_t size)
{
	FILE *answers = client_send(call, request, payload, size);
	struct protocol_message answer;

	while (client_next(answers, &answer))
		protocol_release(&answer);
	fclose(answers);
	return answer;
}

json_t *client_ask(const struct invocation *call, json_t *request)
{
	struct protocol_message answer =
		client_exchange(call, request, NULL, 0);
	json_t *head = json_incref(answer.head);

	protocol_release(&answer);
	return head;
}

json_t *client_policy(const struct invocation *call)
{
	const char *set = call->options[OPTION_SET];

	/* The kind of a built-in set is fixed, which saves a round trip. */
	if (!strcmp(set, "block"))
		return json_pack("{ss}", "type", "address");
	if (!strcmp(set, "allow"))
		return json_pack("{ss ss}", "type", "address", "action",
				 "allow");
	if (!strcmp(set, "users"))
		return json_pack("{ss}", "type", "name");
	if (client_is_barred(call))
		return NULL;
	return client_ask(call, client_request(call, "policy"));
}
