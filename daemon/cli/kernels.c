// SPDX-License-Identifier: GPL-2.0
/* Finds installed kernels that would boot without the module. */
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/report.h"

#define MODULES "/lib/modules/"
#define OLDEST_KERNEL "6.1"

/* A removed kernel often leaves its directory of modules behind. */
static bool has_image(const char *version)
{
	char debian[PATH_MAX], others[PATH_MAX];

	snprintf(debian, sizeof(debian), "/boot/vmlinuz-%s", version);
	snprintf(others, sizeof(others), MODULES "%s/vmlinuz", version);
	return !access(debian, F_OK) || !access(others, F_OK);
}

static bool has_module(const char *version)
{
	char path[PATH_MAX], *text = NULL;
	size_t size = 0;
	FILE *index;
	bool found;

	snprintf(path, sizeof(path), MODULES "%s/modules.dep", version);
	index = fopen(path, "re");
	if (!index)
		return false;
	found = getdelim(&text, &size, '\0', index) > 0 &&
		strstr(text, "/bloomgate.ko");
	free(text);
	fclose(index);
	return found;
}

static json_t *describe(const char *version)
{
	if (strverscmp(version, OLDEST_KERNEL) < 0)
		return json_sprintf(
			"kernel %s is too old for the bloomgate module, and would boot unprotected: remove it",
			version);
	return json_sprintf(
		"kernel %s has no bloomgate module, and would boot unprotected: install its headers and run `dkms autoinstall -k %s`",
		version, version);
}

void warn_of_bare_kernels(json_t *warnings)
{
	glob_t directories;

	if (glob(MODULES "*", 0, NULL, &directories))
		return;
	for (size_t i = 0; i < directories.gl_pathc; i++) {
		const char *version = directories.gl_pathv[i] + strlen(MODULES);

		if (has_image(version) && !has_module(version))
			json_array_append_new(warnings, describe(version));
	}
	globfree(&directories);
}
