// SPDX-License-Identifier: GPL-2.0
/* Joins the config file and its conf.d into one text. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/parser.h"
#include "keys/unreadable.h"

static bool fail(struct parser *parser, const char *path, const char *cause)
{
	return parser_fail_at(parser, (struct config_place){ path, 0 }, "%s",
			      cause);
}

static bool copy_text(struct parser *parser, const char *path, FILE *file,
		      FILE *text)
{
	char block[4096];
	size_t size;

	while ((size = fread(block, 1, sizeof(block), file))) {
		if (memchr(block, '\0', size) ||
		    memchr(block, CONFIG_FILE_SEPARATOR, size))
			return fail(
				parser, path,
				"this is UTF-16 or binary; save it as UTF-8 text");
		fwrite(block, 1, size, text);
		if (ftell(text) > CONFIG_MAX_TEXT)
			return fail(
				parser, path,
				"the configuration is past its limit of 4 MiB");
	}
	return !ferror(file) || fail(parser, path, strerror(errno));
}

static bool add_file(struct parser *parser, const char *path, FILE *text)
{
	struct stat status;
	FILE *file;
	bool good;

	if (strchr(path, CONFIG_FILE_SEPARATOR))
		return fail(parser, path, "a control character in the path");
	/* Opening it would wait for a writer. */
	if (!stat(path, &status) && S_ISFIFO(status.st_mode))
		return fail(parser, path, "this is a pipe, not a file");
	file = fopen(path, "re");
	if (!file)
		return fail(parser, path, unreadable(errno).text);
	fprintf(text, "%c%s%c", CONFIG_FILE_SEPARATOR, path,
		CONFIG_FILE_SEPARATOR);
	good = copy_text(parser, path, file, text);
	fclose(file);
	return good;
}

static int is_conf(const struct dirent *entry)
{
	return !fnmatch("*.conf", entry->d_name, FNM_PERIOD);
}

static bool add_conf_d(struct parser *parser, const char *main_path, FILE *text)
{
	const int base = (int)(strrchr(main_path, '/') - main_path);
	char directory[PATH_MAX + sizeof("/conf.d")];
	char path[sizeof(directory) + NAME_MAX + 1];
	struct dirent **entries;
	int count;

	snprintf(directory, sizeof(directory), "%.*s/conf.d", base, main_path);
	count = scandir(directory, &entries, is_conf, alphasort);
	if (count < 0)
		return errno == ENOENT ||
		       fail(parser, directory, unreadable(errno).text);
	for (int i = 0; i < count; i++) {
		snprintf(path, sizeof(path), "%s/%s", directory,
			 entries[i]->d_name);
		if (!parser->failed)
			add_file(parser, path, text);
		free(entries[i]);
	}
	free(entries);
	return !parser->failed;
}

/* Not realpath(): lists lie beside the link, not beside what it points to. */
static bool add_all(struct parser *parser, const char *path, FILE *text)
{
	char absolute[PATH_MAX] = "";
	size_t length;

	if (*path != '/' && !getcwd(absolute, sizeof(absolute)))
		return fail(parser, path, strerror(errno));
	length = strlen(absolute);
	if ((size_t)snprintf(absolute + length, sizeof(absolute) - length,
			     "%s%s", length > 1 ? "/" : "",
			     path) >= sizeof(absolute) - length)
		return fail(parser, path, strerror(ENAMETOOLONG));
	return add_file(parser, absolute, text) &&
	       add_conf_d(parser, absolute, text);
}

char *config_gather(const char *path, char **error)
{
	struct parser parser = { 0 };
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	if (stream)
		add_all(&parser, path, stream);
	if (!stream || (ferror(stream) | fclose(stream)))
		fail(&parser, path, strerror(ENOMEM));
	*error = parser.error;
	if (!parser.failed)
		return text;
	free(text);
	return NULL;
}
