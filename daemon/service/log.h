/* SPDX-License-Identifier: GPL-2.0 */
/* What the daemon says: to its log, and to the caller of a failed command. */
#ifndef SERVICE_LOG_H
#define SERVICE_LOG_H

#include <stdbool.h>
#include <syslog.h>

#define FAILURE_SIZE 1024

struct failure {
	char message[FAILURE_SIZE];
	bool forceable;
};

/* Every message is escaped as a whole, so arguments may be anybody's text. */
__attribute__((format(printf, 2, 3))) void log_say(int priority,
						   const char *format, ...);
__attribute__((format(printf, 2, 3))) void failure_set(struct failure *failure,
						       const char *format, ...);

/* Sets the message and gives @err: `return fail_with(failure, -EINVAL, ...)`. */
#define fail_with(failure, err, ...) (failure_set(failure, __VA_ARGS__), (err))
#define fail_memory(failure) fail_with(failure, -ENOMEM, "out of memory")
/* The same for a refusal that --force overrides. */
#define refuse(failure, ...)                                             \
	(failure_set(failure, __VA_ARGS__), (failure)->forceable = true, \
	 -ECANCELED)

#endif
