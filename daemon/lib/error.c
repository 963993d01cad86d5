// SPDX-License-Identifier: LGPL-2.1-or-later
/* What each failure of the device means to a person. */
#include "lib/libbloomgate.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const sentences[] = {
	[EACCES] =
		"no permission to open /dev/bloomgate: run as root, or join the group bloomgate",
	[EAGAIN] =
		"a bloom set has not loaded yet, so it cannot say that a key is absent: see `bloomgate status`",
	[EILSEQ] = "the name is not UTF-8 text",
	[EINVAL] =
		"the key, the set's name or the owner is missing or malformed",
	[ENAMETOOLONG] = "the name is longer than 256 bytes",
	[ENOENT] = "there is no such set: `bloomgate status` lists them",
	[ENOSPC] =
		"the set is full: it has 4 million bans, or it is a bloom set that needs a larger capacity",
	[EOPNOTSUPP] =
		"a bloom set stores no keys, so it can neither remove one nor let one expire",
	[EPERM] =
		"this needs root (CAP_NET_ADMIN) on the host itself, outside any container",
	[EPROTO] =
		"the loaded bloomgate module is older than this program: run `rmmod bloomgate && modprobe bloomgate`, or reboot",
	[EPROTOTYPE] =
		"the set holds the other kind of key: a set has either addresses or names",
	[ERANGE] = "the duration is longer than 100 years",
};

static bool file_says(const char *path, const char *word)
{
	FILE *file = fopen(path, "re");
	char line[128];
	bool found;

	if (!file)
		return false;
	found = fgets(line, sizeof(line), file) && strstr(line, word);
	(void)fclose(file);
	return found;
}

static bool signatures_required(void)
{
	static const char lockdown[] = "/sys/kernel/security/lockdown";

	return file_says("/sys/module/module/parameters/sig_enforce", "Y") ||
	       file_says(lockdown, "[integrity]") ||
	       file_says(lockdown, "[confidentiality]");
}

static const char *why_no_device(void)
{
	if (!access("/sys/module/bloomgate", F_OK))
		return "the bloomgate module is loaded, but /dev/bloomgate is missing here: run this on the host, or pass the device into the container";
	if (signatures_required())
		return "the bloomgate module is not loaded, and this kernel takes only signed modules (Secure Boot): if `modprobe bloomgate` is rejected, run `mokutil --import /var/lib/dkms/mok.pub`, reboot and enrol the key";
	return "the bloomgate module is not loaded: run `modprobe bloomgate`, and if that fails, see whether `dkms status` has it for this kernel";
}

const char *bloomgate_strerror(int error)
{
	const unsigned int number = error < 0 ? 0U - error :
						(unsigned int)error;
	const char *general = strerrordesc_np((int)number);

	if (number == ENODEV)
		return why_no_device();
	if (number < sizeof(sentences) / sizeof(*sentences) &&
	    sentences[number])
		return sentences[number];
	return general ? general : "unknown error";
}
