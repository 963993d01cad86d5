// SPDX-License-Identifier: GPL-2.0
/*
 * A rollback journal rather than a write-ahead log: it needs no further file
 * just to read, so bans still come back at boot from a full or read-only disk.
 */
#include "service/store.h"

#include <errno.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/files.h"
#include "service/task.h"

#define STORE_FORMAT 1
#define BUSY_MSECS 5000
#define ADDRESS_BYTES(type) ((type) == BLOOMGATE_KEY_IPV4 ? 4 : 16)

/*
 * key:    its type, then the name, or the address and the prefix's length
 * ends:   milliseconds since the epoch, or 0 for never
 * length: milliseconds that were left when the row was written
 */
static const char schema[] =
	"BEGIN;"
	"CREATE TABLE mirror(instance INTEGER NOT NULL, mark INTEGER NOT NULL);"
	"INSERT INTO mirror VALUES(0, 0);"
	"CREATE TABLE bans(set_name TEXT, owner TEXT, key BLOB,"
	" ends INTEGER NOT NULL, length INTEGER NOT NULL, reason TEXT,"
	" mark INTEGER NOT NULL, PRIMARY KEY(set_name, owner, key))"
	" WITHOUT ROWID;"
	"PRAGMA user_version = 1;"
	"COMMIT";

enum statement {
	PUT,
	DELETE,
	REASON,
	EACH,
	SET_INSTANCE,
	STATEMENT_COUNT
};

#define THIS_BAN " WHERE set_name = ?1 AND owner = ?2 AND key = ?3"

static const char *const sources[STATEMENT_COUNT] = {
	[PUT] = ("INSERT INTO bans VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7)"
		 " ON CONFLICT DO UPDATE SET ends = ?4, length = ?5,"
		 " reason = coalesce(?6, reason), mark = ?7"),
	[DELETE] = ("DELETE FROM bans" THIS_BAN),
	[REASON] = ("SELECT reason FROM bans" THIS_BAN),
	[EACH] = "SELECT set_name, owner, key, ends, length, reason FROM bans",
	[SET_INSTANCE] = "UPDATE mirror SET instance = ?1",
};

static struct {
	sqlite3 *db;
	sqlite3_stmt *statements[STATEMENT_COUNT];
	int64_t mark;
	bool read_only;
	bool failed;
	struct failure failure;
} store;

static void give_up(const char *cause)
{
	if (!store.failed)
		failure_set(&store.failure, "%s: %s",
			    files_path(STORE_FILE).text, cause);
	store.failed = true;
}

static void give_up_as_damaged(void)
{
	give_up("it is damaged, and is left as it is; move it away to start a new one");
}

/* Returns @code. */
static int check(int code)
{
	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
		give_up_as_damaged();
	else if (code == SQLITE_CANTOPEN && sqlite3_system_errno(store.db))
		give_up(strerror(sqlite3_system_errno(store.db)));
	else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
		give_up(sqlite3_errmsg(store.db));
	return code;
}

static void execute(const char *sql)
{
	if (!store.failed)
		check(sqlite3_exec(store.db, sql, NULL, NULL, NULL));
}

static int64_t select_number(const char *sql)
{
	sqlite3_stmt *statement = NULL;
	int64_t number = 0;

	if (!store.failed &&
	    !check(sqlite3_prepare_v2(store.db, sql, -1, &statement, NULL)) &&
	    check(sqlite3_step(statement)) == SQLITE_ROW)
		number = sqlite3_column_int64(statement, 0);
	sqlite3_finalize(statement);
	return number;
}

/* Only reads, until the file is known to be ours and sound. */
static void check_format(void)
{
	int64_t format = select_number("PRAGMA user_version");
	bool empty = !select_number("SELECT count(*) FROM sqlite_schema");

	if (format > STORE_FORMAT)
		give_up("it is from a newer version of bloomgate, and is left as it is; upgrade, or move it away");
	else if ((format != STORE_FORMAT && !empty) ||
		 !select_number(
			 "SELECT quick_check = 'ok' FROM pragma_quick_check"))
		give_up_as_damaged();
	execute("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;"
		"PRAGMA cache_size = -16384");
	if (empty)
		execute(schema);
}

static void open_database(void)
{
	const struct path path = files_path(STORE_FILE);
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
	const char *name = path.text;
	struct stat status;

	if (store.read_only && access(name, F_OK) && errno == ENOENT)
		name = ":memory:";
	else if (store.read_only)
		flags = SQLITE_OPEN_READONLY;
	else
		files_make_parent(name, 0711);
	/* SQLite would take a file cut down to one byte for a new one. */
	if (!stat(name, &status) && status.st_size == 1)
		give_up_as_damaged();
	check(sqlite3_open_v2(name, &store.db, flags | SQLITE_OPEN_NOMUTEX,
			      NULL));
	sqlite3_busy_timeout(store.db, BUSY_MSECS);
	check_format();
	for (size_t i = 0; !store.failed && i < STATEMENT_COUNT; i++)
		check(sqlite3_prepare_v2(store.db, sources[i], -1,
					 &store.statements[i], NULL));
	store.mark = select_number("SELECT mark FROM mirror");
}

static void close_database(void)
{
	for (size_t i = 0; i < STATEMENT_COUNT; i++) {
		sqlite3_finalize(store.statements[i]);
		store.statements[i] = NULL;
	}
	sqlite3_close(store.db);
	store.db = NULL;
}

void store_read_only(void)
{
	store.read_only = true;
}

void store_begin(void)
{
	store.failed = false;
	if (!store.db)
		open_database();
	execute("BEGIN");
}

bool store_has_failed(void)
{
	return store.failed;
}

int store_end(bool abandon, struct failure *failure)
{
	if (!abandon)
		execute("COMMIT");
	/* Closing rolls back, and the next opening meets the disk afresh. */
	if (abandon || store.failed)
		close_database();
	else
		sqlite3_db_release_memory(store.db);
	if (store.failed)
		*failure = store.failure;
	return store.failed ? -EIO : 0;
}

static void run(sqlite3_stmt *statement)
{
	check(sqlite3_step(statement));
	sqlite3_reset(statement);
}

uint64_t store_instance(void)
{
	return select_number("SELECT instance FROM mirror");
}

void store_set_instance(uint64_t instance)
{
	if (store_instance() == instance || store.failed)
		return;
	sqlite3_bind_int64(store.statements[SET_INSTANCE], 1,
			   (int64_t)instance);
	run(store.statements[SET_INSTANCE]);
}

static int pack_key(const struct bloomgate_key *key, uint8_t *blob)
{
	int size = ADDRESS_BYTES(key->type);

	blob[0] = key->type;
	if (key->type == BLOOMGATE_KEY_NAME) {
		memcpy(blob + 1, (void *)(uintptr_t)key->name, key->length);
		return 1 + key->length;
	}
	memcpy(blob + 1, key->addr, size);
	blob[1 + size] = key->length;
	return size + 2;
}

static bool unpack_key(const uint8_t *blob, int size, struct bloomgate_key *key)
{
	if (size < 2 || size > 1 + BLOOMGATE_MAX_NAME)
		return false;
	*key = (struct bloomgate_key){ .type = blob[0], .length = size - 1 };
	if (key->type == BLOOMGATE_KEY_NAME) {
		key->name = (uintptr_t)(blob + 1);
		return true;
	}
	if (size != ADDRESS_BYTES(key->type) + 2)
		return false;
	memcpy(key->addr, blob + 1, size - 2);
	key->length = blob[size - 1];
	return true;
}

/* The statement with @ban's identity bound, or NULL after an error. */
static sqlite3_stmt *about(enum statement which, const struct netlink_ban *ban)
{
	static uint8_t key[1 + BLOOMGATE_MAX_NAME];
	sqlite3_stmt *statement = store.statements[which];

	if (store.failed)
		return NULL;
	sqlite3_bind_text(statement, 1, ban->set, -1, SQLITE_STATIC);
	sqlite3_bind_text(statement, 2, ban->owner, -1, SQLITE_STATIC);
	sqlite3_bind_blob(statement, 3, key, pack_key(&ban->key, key),
			  SQLITE_STATIC);
	return statement;
}

void store_put(const struct netlink_ban *ban, const char *reason)
{
	sqlite3_stmt *put = about(PUT, ban);
	int64_t left = (int64_t)ban->msecs;

	if (!put)
		return;
	sqlite3_bind_int64(put, 4, left ? task_wall_clock() + left : 0);
	sqlite3_bind_int64(put, 5, left);
	sqlite3_bind_text(put, 6, reason, -1, SQLITE_STATIC);
	sqlite3_bind_int64(put, 7, store.mark);
	run(put);
}

void store_delete(const struct netlink_ban *ban)
{
	sqlite3_stmt *delete = about(DELETE, ban);

	if (delete)
		run(delete);
}

void store_mark(void)
{
	execute("UPDATE mirror SET mark = mark + 1");
	store.mark++;
}

void store_sweep(void)
{
	execute("DELETE FROM bans WHERE mark != (SELECT mark FROM mirror)");
}

static const char *text_at(sqlite3_stmt *row, int column)
{
	return (const char *)sqlite3_column_text(row, column) ?: "";
}

const char *store_reason(const struct netlink_ban *ban)
{
	static char reason[FAILURE_SIZE];
	sqlite3_stmt *select = about(REASON, ban);

	reason[0] = '\0';
	if (select && check(sqlite3_step(select)) == SQLITE_ROW)
		snprintf(reason, sizeof(reason), "%s", text_at(select, 0));
	sqlite3_reset(select);
	return reason;
}

/* Returns whether the row is a ban that has not ended. */
static bool read_ban(sqlite3_stmt *row, int64_t now, struct netlink_ban *ban)
{
	const uint8_t *key = sqlite3_column_blob(row, 2);
	int64_t ends = sqlite3_column_int64(row, 3), left;

	*ban = (struct netlink_ban){ .set = text_at(row, 0),
				     .owner = text_at(row, 1) };
	if (!unpack_key(key, sqlite3_column_bytes(row, 2), &ban->key)) {
		give_up_as_damaged();
		return false;
	}
	if (!ends)
		return true;
	/* A clock that was set back must not lengthen a ban. */
	left = MIN(ends - now, sqlite3_column_int64(row, 4));
	ban->msecs = left;
	ban->key.seconds = (left + MSEC_PER_SEC / 2) / MSEC_PER_SEC;
	return left >= MSEC_PER_SEC / 2;
}

int store_each(store_ban_fn *each, void *context)
{
	sqlite3_stmt *rows = store.statements[EACH];
	const int64_t now = task_wall_clock();
	struct netlink_ban ban;
	int err = 0;

	while (!err && !store.failed && check(sqlite3_step(rows)) == SQLITE_ROW)
		if (read_ban(rows, now, &ban))
			err = each(&ban, text_at(rows, 5), context);
	sqlite3_reset(rows);
	return err;
}
