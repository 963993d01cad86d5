// SPDX-License-Identifier: GPL-2.0
#include "lists/client/source.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "keys/escape.h"
#include "keys/unreadable.h"

static int refuse(const struct open_source *source, int err, const char *cause,
		  char error[READER_TEXT_SIZE])
{
	snprintf(error, READER_TEXT_SIZE, "%s: %s", source->name, cause);
	return err;
}

static int check_kind(struct open_source *source, bool regular,
		      char error[READER_TEXT_SIZE])
{
	if (fstat(source->file, &source->opened))
		return refuse(source, -errno, strerror(errno), error);
	if (S_ISDIR(source->opened.st_mode))
		return refuse(source, -EISDIR, strerror(EISDIR), error);
	if (regular && !S_ISREG(source->opened.st_mode))
		return refuse(source, -EINVAL, "not a regular file", error);
	return 0;
}

int source_open(struct open_source *opened, const struct reader_source *source,
		char error[READER_TEXT_SIZE])
{
	const bool is_stdin = !strcmp(source->path, "-");
	const char *name = is_stdin ? "standard input" : source->path;
	const int flags = source->regular ? O_NONBLOCK : 0; /* a FIFO waits */
	int err;

	if (source->name)
		name = source->name;
	escape_text(opened->name, sizeof(opened->name), name, strlen(name));
	opened->file = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
				  open(source->path,
				       O_RDONLY | O_CLOEXEC | O_NOCTTY | flags);
	err = opened->file < 0 ? -errno : 0;
	if (err)
		return refuse(opened, err, unreadable(-err).text, error);
	err = check_kind(opened, source->regular, error);
	if (err) {
		close(opened->file);
		opened->file = -1;
	}
	return err;
}

/* Not the ctime: renaming a new file over this one changes that, harmlessly. */
static bool has_changed(const struct open_source *source)
{
	const struct stat *then = &source->opened;
	struct stat now;

	return S_ISREG(then->st_mode) &&
	       (fstat(source->file, &now) || now.st_size != then->st_size ||
		now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

int source_close(struct open_source *source, char error[READER_TEXT_SIZE])
{
	bool changed;

	if (source->file < 0)
		return 0;
	changed = has_changed(source);
	close(source->file);
	source->file = -1;
	if (!changed)
		return 0;
	return refuse(
		source, -ESTALE,
		"changed while it was being read; write a new file and rename it into place",
		error);
}
