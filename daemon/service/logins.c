// SPDX-License-Identifier: GPL-2.0
#include "service/logins.h"

#include <grp.h>
#include <paths.h>
#include <pwd.h>
#include <signal.h>
#include <sys/param.h>
#include <utmpx.h>

#include "service/task.h"

#define MOST_REMEMBERED (MAX_SESSIONS / 2)
#define REMEMBER_MSECS (24 * 3600 * MSEC_PER_SEC)
#define MOST_GROUPS 1024
#define ENTRY_BYTES (16 << 10)

struct caller {
	struct plan_session session;
	int64_t until;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct caller remembered[MOST_REMEMBERED];

/* The place that @session has, or else the oldest. */
static struct caller *place_for(const struct plan_session *session)
{
	struct caller *oldest = remembered;

	for (size_t i = 0; i < MOST_REMEMBERED; i++) {
		if (range_overlaps(&remembered[i].session.peer, &session->peer))
			return &remembered[i];
		if (remembered[i].until < oldest->until)
			oldest = &remembered[i];
	}
	return oldest;
}

void logins_remember(const struct sessions *callers)
{
	LOCKED(&lock);

	for (size_t i = 0; i < callers->count; i++)
		*place_for(&callers->items[i]) =
			(struct caller){ callers->items[i],
					 task_now() + REMEMBER_MSECS };
}

static void add(struct sessions *logins, const struct plan_session *session)
{
	for (size_t i = 0; i < logins->count; i++)
		if (range_overlaps(&logins->items[i].peer, &session->peer))
			return;
	if (logins->count < MAX_SESSIONS)
		logins->items[logins->count++] = *session;
}

static void add_callers(struct sessions *logins)
{
	LOCKED(&lock);

	for (size_t i = 0; i < MOST_REMEMBERED; i++)
		if (remembered[i].until > task_now())
			add(logins, &remembered[i].session);
}

static bool is_among(const char *name, const gid_t *groups, int count)
{
	char room[ENTRY_BYTES];
	struct group entry, *group;

	getgrnam_r(name, &entry, room, sizeof(room), &group);
	for (int i = 0; group && i < count; i++)
		if (groups[i] == group->gr_gid)
			return true;
	return false;
}

static bool is_administrator(const char *name)
{
	struct passwd entry, *account;
	gid_t groups[MOST_GROUPS];
	int count = MOST_GROUPS;
	char room[ENTRY_BYTES];

	getpwnam_r(name, &entry, room, sizeof(room), &account);
	if (!account || !account->pw_uid)
		return account;
	getgrouplist(name, account->pw_gid, groups, &count);
	count = MIN(count, MOST_GROUPS);
	return is_among("sudo", groups, count) ||
	       is_among("wheel", groups, count);
}

static void add_terminal(struct sessions *logins, const struct utmpx *record)
{
	const int32_t *address = record->ut_addr_v6;
	const bool ipv6 = address[1] || address[2] || address[3];
	char user[sizeof(record->ut_user) + 1] = "";
	struct plan_session session = {};

	memcpy(user, record->ut_user, sizeof(record->ut_user));
	if (record->ut_type != USER_PROCESS || (!ipv6 && !address[0]) ||
	    (kill(record->ut_pid, 0) && errno == ESRCH) ||
	    !is_administrator(user))
		return;
	range_from_prefix(&session.peer, ipv6 ? FAMILY_IPV6 : FAMILY_IPV4,
			  address, ipv6 ? 128 : 32);
	add(logins, &session);
}

/* Not getutxent(), which waits for a lock that any user can hold. */
void logins_find(struct sessions *logins)
{
	FILE *terminals = fopen(_PATH_UTMP, "re");
	struct utmpx record;

	logins->count = 0;
	add_callers(logins);
	if (!terminals)
		return;
	while (fread(&record, sizeof(record), 1, terminals))
		add_terminal(logins, &record);
	fclose(terminals);
}
