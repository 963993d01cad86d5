// SPDX-License-Identifier: GPL-2.0
#include "service/problems.h"

#include <string.h>

#include "service/task.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char sentences[PROBLEM_COUNT][FAILURE_SIZE];

int problem_report(enum problem topic, int err, const struct failure *failure)
{
	LOCKED(&lock);

	if (!err) {
		sentences[topic][0] = '\0';
	} else if (strcmp(sentences[topic], failure->message)) {
		memcpy(sentences[topic], failure->message, FAILURE_SIZE);
		log_say(LOG_ERR, "%s", failure->message);
	}
	return err;
}

void problems_append(json_t *array)
{
	LOCKED(&lock);

	for (size_t topic = 0; topic < PROBLEM_COUNT; topic++)
		if (sentences[topic][0])
			json_array_append_new(array,
					      json_string(sentences[topic]));
}
