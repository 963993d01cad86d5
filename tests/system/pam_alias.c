// SPDX-License-Identifier: GPL-2.0
/*
 * A name service that, like a directory, answers an alias with its account, and
 * has accounts that it does not enumerate.
 */
#include <nss.h>
#include <pwd.h>
#include <string.h>

nss_getpwnam_r _nss_alias_getpwnam_r;

enum nss_status _nss_alias_getpwnam_r(const char *name, struct passwd *entry,
				      char *buffer, size_t size, int *error)
{
	struct passwd *found;

	if (!strncmp(name, "ldap-", strlen("ldap-"))) {
		*error = getpwnam_r("alice", entry, buffer, size, &found);
		entry->pw_name = (char *)name;
		return found ? NSS_STATUS_SUCCESS : NSS_STATUS_UNAVAIL;
	}
	if (strcmp(name, "m.allory") != 0)
		return NSS_STATUS_NOTFOUND;
	*error = getpwnam_r("mallory", entry, buffer, size, &found);
	return found ? NSS_STATUS_SUCCESS : NSS_STATUS_UNAVAIL;
}
