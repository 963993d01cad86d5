/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control socket of bloomgated: a Unix stream, one request a connection.
 *
 * A message is a JSON object on one line. If it has "payload": N, then N raw
 * bytes follow the newline; bulk data travels there, in the kernel's own
 * structs. The client sends one message, with "version" and "command". The
 * daemon answers with messages that each have a "kind":
 *
 *   "progress"  "list", "stage" ("download", "read" or "load"), "done" and
 *               "total" (0 if unknown): bytes for a download, otherwise lists
 *   "done"      the last message, with the command's result
 *   "error"     the last message: "message", one printable sentence, and
 *               "force": true if --force would override the refusal
 *
 * and, for "show", the kinds that are given there. Below, optional members
 * stand in brackets. Times are Unix seconds, and 0 is "never".
 *
 * KEYS is a payload of "count" struct bloomgate_key, then the text of their
 * names, already normalised; a key's @name is an offset into the payload.
 * SESSIONS is an array of {"peer": address as text, "port": local port or 0}:
 * the logins that the caller must not lose, now or in the next day's loads.
 *
 * add      KEYS (each with its @seconds), "owner", ["set"], ["reason"],
 *          ["sessions"], ["force"].
 * remove   KEYS, ["set"], ["owner"], ["sessions"], ["force"].
 * query    KEYS, ["set"].
 *          The payload of "done" is the ioctl's result for each key, a __s32.
 *          For query, a struct bloomgate_match for each key follows those; so
 *          it does for remove, saying what holds a key's first address now.
 * flush    ["set"], ["owner"], ["sessions"], ["force"]. Gives "lifted". With a
 *          bloom set, it rebuilds that from its lists and gives a REPORT.
 * show     ["set"]. For each set, a message of kind "set" with a SET as in
 *          status; then "ipv4", "ipv6" and "names", whose payloads are as in
 *          BLOOMGATE_CMD_CHUNK, a label being a position in the set's "lists";
 *          then "bans", whose payload protocol_next_ban() reads. Without
 *          "set", a bloom set has its first message only.
 * why      KEYS (one address or name), ["set"]. Gives "verdict" (an enum
 *          bloomgate_verdict), "set" and "source" as query does, "paused", and
 *          "sets": for each set of the key's type a POLICY with
 *            "verdict"  of that set alone, or a negative errno
 *            "lists"    [{"name", "left_out": it holds the key but a protection
 *                       kept it out, "places": [{"file", "line", "entry",
 *                       "comment"}]}];
 *                       no places if the source has changed since it was read
 *            "bans"     [{"key", "owner", "reason", "seconds" left or 0}]
 *            ["bits"]   [{"bit", "set"}], for a bloom set
 * reload   ["dry_run"], ["try": seconds], ["sessions"], ["force"].
 * update   ["list"], ["sessions"], ["force"].
 *          Both give a REPORT. The command failed in part if any list of the
 *          report has an "error", or "problems" is not empty.
 * policy   "set". Gives its POLICY.
 * confirm  Keeps what "try" loaded.
 * status   Gives "version", "started", "now", "paused", "pause_seconds",
 *          "trial_seconds" (0 without an open try), "healthy", "problems" and
 *          "warnings" (arrays of sentences), and "sets": [SET].
 * metrics  The payload of "done" is Prometheus text.
 *
 * POLICY  "name", "type" ("address", "name"), "mode" ("exact", "bloom"),
 *         "action" ("drop", "allow", "count", "mark", "none"), "mark",
 *         "direction" ("in", "out", "both"), "replies" ("pass", "drop"),
 *         "match" ("listed", "unlisted"), "interfaces": [name], "ports":
 *         [{"first", "last", "protocol": number or 0}], "incomplete"
 * SET     a POLICY with "entries", "bans", "memory", "lookups", "searches",
 *         "packets" and "bytes" (in all), "ban_packets", "ban_bytes", "lists":
 *         [LIST], and ["bloom"]: {"capacity", "keys", "bits", "probes", "fill",
 *         "rate" (configured), "current_rate"}
 * LIST    "name", "downloaded", "entries", "rejected" (lines), "packets",
 *         "bytes", "loaded" (when its copy was read or last found fresh),
 *         "next_refresh", ["error"], ["failing_since"], "notes": sentences on
 *         rejected lines, on what was left out and on accounts denied
 * REPORT  "dry_run", "trial_seconds", "milliseconds", "problems", and "sets":
 *         [{"name", "entries", "lists": [LIST, without its traffic]}]. For a
 *         dry run or an update, a list that was read, or is gone from the
 *         config ("gone": true), also has "added" and "removed", each
 *         {"count", "sample": [the first few keys as text]}.
 *
 * `bloomgated --export [--config FILE] [--state DIR]` needs neither the module
 * nor a running daemon. It writes to its standard output the answer that
 * "show" would give for what a start would load; its SETs are POLICYs with
 * "lists": [{"name"}].
 */
#ifndef BLOOMGATE_PROTOCOL_H
#define BLOOMGATE_PROTOCOL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "uapi/bloomgate.h"

#define PROTOCOL_DEFAULT_SOCKET "/run/bloomgate/control"
#define PROTOCOL_VERSION 1

#define PROTOCOL_MAX_LINE (16U << 20)
#define PROTOCOL_MAX_PAYLOAD (512U << 20)
#define PROTOCOL_MAX_KEYS BLOOMGATE_MAX_BANS /* a request */
#define PROTOCOL_MAX_REASON 256 /* bytes */

struct protocol_message {
	json_t *head;
	void *payload; /* aligned for any struct; NULL if @size is 0 */
	size_t size;
};

/**
 * struct protocol_ban - a ban, as a "bans" payload holds it
 * @key: @seconds is what is left, or 0; @name points to the text, with no NUL
 * @reason: empty if none was given
 */
struct protocol_ban {
	struct bloomgate_key key;
	const char *owner;
	const char *reason;
};

/*
 * Both return 0 or a negative errno. Sending takes over @head, which may be
 * NULL from a failed json_pack(); the caller ignores SIGPIPE. Receiving gives
 * -ECONNRESET if the stream ends early, -EBADMSG for what is not a message and
 * -EMSGSIZE past a limit.
 */
int protocol_send(int fd, json_t *head, const void *payload, size_t size);
int protocol_receive(FILE *stream, struct protocol_message *message);
void protocol_release(struct protocol_message *message);

/* 0 unless @object, which may be NULL, has an integer of that name. */
static inline json_int_t protocol_number(const json_t *object, const char *name)
{
	return json_integer_value(json_object_get(object, name));
}

void protocol_put_ban(FILE *payload, const struct protocol_ban *ban);
/* Start with *@offset at 0. The ban points into @message. False at the end. */
bool protocol_next_ban(const struct protocol_message *message, size_t *offset,
		       struct protocol_ban *ban);

#endif
