// SPDX-License-Identifier: GPL-2.0
#include "service/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *directory = FILES_DEFAULT_STATE;

void files_use(const char *state_directory)
{
	directory = state_directory;
}

struct path files_path(const char *format, ...)
{
	char name[NAME_MAX + 1];
	va_list arguments;
	struct path path;

	va_start(arguments, format);
	vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);
	snprintf(path.text, sizeof(path.text), "%s/%s", directory, name);
	return path;
}

/* No list or set has a '~' in its name. */
struct path files_draft(const char *path)
{
	struct path draft;

	snprintf(draft.text, sizeof(draft.text), "%s~new", path);
	return draft;
}

static const char *parent_of(const char *path, struct path *room)
{
	snprintf(room->text, sizeof(room->text), "%s", path);
	return dirname(room->text);
}

static int sync_parent(const char *path)
{
	struct path room;
	int parent = open(parent_of(path, &room), O_RDONLY | O_CLOEXEC);
	int err = parent < 0 || fsync(parent) ? -errno : 0;

	if (parent >= 0)
		close(parent);
	return err;
}

int files_make_parent(const char *path, mode_t mode)
{
	struct path room;
	const char *parent = parent_of(path, &room);

	if (!access(parent, F_OK))
		return 0;
	/* Those above it must let others through to the denied names. */
	files_make_parent(parent, 0755);
	if (mkdir(parent, mode))
		return errno == EEXIST ? 0 : -errno;
	return chmod(parent, mode) ? -errno : sync_parent(parent);
}

FILE *files_begin(const char *path, mode_t mode)
{
	const struct path draft = files_draft(path);
	FILE *file;

	/* Never write through a link that somebody left in a shared folder. */
	unlink(draft.text);
	file = fopen(draft.text, "w+xe");
	if (file)
		fchmod(fileno(file), mode);
	return file;
}

int files_finish(FILE *draft, const char *path, int err)
{
	if (!err && (fflush(draft) || ferror(draft) || fsync(fileno(draft))))
		err = errno ? -errno : -EIO;
	fclose(draft);
	err = err ?: files_rename(files_draft(path).text, path);
	if (err)
		unlink(files_draft(path).text);
	return err;
}

int files_rename(const char *from, const char *to)
{
	return rename(from, to) ? -errno : sync_parent(to);
}

int files_remove(const char *path)
{
	if (access(path, F_OK))
		return 0;
	return unlink(path) ? -errno : sync_parent(path);
}

bool files_belongs(const char *name, const char *owner, const char *suffix)
{
	size_t length = strlen(owner);

	return !strncmp(name, owner, length) &&
	       !strncmp(name + length, suffix, strlen(suffix));
}

void files_prune(const char *folder,
		 bool (*keep)(const char *name, time_t changed,
			      const void *context),
		 const void *context)
{
	DIR *listing = opendir(files_path("%s", folder).text);
	const struct dirent *entry;
	struct stat status;

	if (!listing)
		return;
	while ((entry = readdir(listing)))
		if (!fstatat(dirfd(listing), entry->d_name, &status, 0) &&
		    S_ISREG(status.st_mode) &&
		    !keep(entry->d_name, status.st_mtime, context))
			unlinkat(dirfd(listing), entry->d_name, 0);
	closedir(listing);
}
