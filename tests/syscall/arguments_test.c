// SPDX-License-Identifier: GPL-2.0
/* What the device makes of its arguments: sizes, pointers, flags and keys. */
#include <sys/ioctl.h>

#include "sets.h"

#define RESIZED(command, size) \
	_IOC(_IOC_DIR(command), _IOC_TYPE(command), _IOC_NR(command), size)
#define BAD_POINTER 8
#define KERNEL_POINTER 0xffffffff81000000

static const unsigned long commands[] = {
	BLOOMGATE_IOC_INFO,   BLOOMGATE_IOC_ADD,   BLOOMGATE_IOC_REMOVE,
	BLOOMGATE_IOC_QUERY,  BLOOMGATE_IOC_FLUSH, BLOOMGATE_IOC_PAUSE,
	BLOOMGATE_IOC_RESUME, BLOOMGATE_IOC_SPARE,
};

static const unsigned long key_commands[] = {
	BLOOMGATE_IOC_ADD,
	BLOOMGATE_IOC_REMOVE,
	BLOOMGATE_IOC_QUERY,
};

#define for_each(command, array)                     \
	for (const unsigned long *command = (array); \
	     command < (array) + ARRAY_SIZE(array); command++)

static const char *owner_for(unsigned long command)
{
	return command == BLOOMGATE_IOC_QUERY ? "" : "me";
}

static struct bloomgate_request valid_request(unsigned long command)
{
	static struct bloomgate_key key;
	static int32_t result;

	key = key_of("192.0.2.1");
	return request_for("block", owner_for(command), &key, &result, 1);
}

static void info_describes_the_module(void **state)
{
	const struct bloomgate_info info = device_info();

	assert_int_equal(info.abi, BLOOMGATE_ABI);
	assert_int_equal(info.flags, 0);
	assert_int_equal(info.generation, 1);
	assert_int_equal(info.pause_seconds, 0);
	assert_int_not_equal(info.instance, 0);
	assert_ok(begin(*state));
	assert_ok(step(*state, COMMIT));
	assert_int_equal(device_info().generation, 2);
	assert_int_equal(device_info().instance, info.instance);
	module_unload();
	module_load();
	assert_int_not_equal(device_info().instance, info.instance);
}

static void info_zeroes_a_longer_struct(void **state)
{
	char buffer[sizeof(struct bloomgate_info) + 41];

	memset(buffer, 0xff, sizeof(buffer));
	assert_ok(device_call(RESIZED(BLOOMGATE_IOC_INFO, sizeof(buffer) - 1),
			      buffer));
	assert_true(all_zero(buffer + sizeof(struct bloomgate_info), 40));
	assert_int_equal(buffer[sizeof(buffer) - 1], (char)0xff);
}

static void unknown_commands_are_refused(void **state)
{
	char buffer[256] = { 0 };

	assert_int_equal(device_call(_IOW(BLOOMGATE_IOC_TYPE, 8, buffer),
				     buffer),
			 -ENOTTY);
	assert_int_equal(device_call(_IO(BLOOMGATE_IOC_TYPE, 255), buffer),
			 -ENOTTY);
	assert_int_equal(device_call(BLOOMGATE_IOC_INFO + (1 << _IOC_TYPESHIFT),
				     buffer),
			 -ENOTTY);
	assert_int_equal(device_call(TCGETS, buffer), -ENOTTY);
}

static void short_structs_are_refused(void **state)
{
	char buffer[256] = { 0 };

	for_each(command, commands) for (size_t size = 0;
					 size < _IOC_SIZE(*command); size++)
		assert_int_equal(device_call(RESIZED(*command, size), buffer),
				 -EINVAL);
}

static void longer_structs_need_a_zero_tail(void **state)
{
	for_each(command, commands)
	{
		union {
			struct bloomgate_request request;
			char bytes[1024];
		} argument = { .bytes = { 0 } };
		const unsigned long longer =
			RESIZED(*command, sizeof(argument));

		if (*command == BLOOMGATE_IOC_INFO)
			continue;
		if (_IOC_SIZE(*command) == sizeof(argument.request))
			argument.request = valid_request(*command);
		assert_ok(device_call(longer, &argument));
		argument.bytes[sizeof(argument) - 1] = 1;
		assert_int_equal(device_call(longer, &argument), -E2BIG);
	}
}

static void bad_struct_pointers_fault(void **state)
{
	for_each(command, commands)
	{
		assert_int_equal(device_call(*command, NULL), -EFAULT);
		assert_int_equal(device_call(*command, (void *)KERNEL_POINTER),
				 -EFAULT);
		assert_int_equal(
			device_call(*command,
				    before_hole(_IOC_SIZE(*command) - 1)),
			-EFAULT);
	}
}

static void bad_array_pointers_fault(void **state)
{
	const uint64_t pointers[] = { BAD_POINTER, KERNEL_POINTER, UINT64_MAX,
				      (uintptr_t)before_hole(2) };
	struct bloomgate_request request;

	for (size_t i = 0; i < ARRAY_SIZE(pointers); i++) {
		for_each(command, key_commands)
		{
			request = valid_request(*command);
			request.keys = pointers[i];
			assert_int_equal(device_call(*command, &request),
					 -EFAULT);
			request = valid_request(*command);
			request.results = pointers[i];
			assert_int_equal(device_call(*command, &request),
					 -EFAULT);
		}
		request = valid_request(BLOOMGATE_IOC_QUERY);
		request.matches = pointers[i];
		assert_int_equal(device_call(BLOOMGATE_IOC_QUERY, &request),
				 -EFAULT);
	}
}

static void a_bad_name_pointer_fails_its_key(void **state)
{
	struct bloomgate_key key = key_of("alice");

	for_each(command, key_commands)
	{
		key.name = KERNEL_POINTER;
		assert_int_equal(submit(*command, "", owner_for(*command), key),
				 -EFAULT);
		key.name = (uintptr_t)before_hole(4);
		assert_int_equal(submit(*command, "", owner_for(*command), key),
				 -EFAULT);
	}
	key.name = (uintptr_t)memcpy(before_hole(5), "alice", 5);
	assert_int_equal(submit(BLOOMGATE_IOC_ADD, "", "me", key),
			 BLOOMGATE_ADDED);
	assert_int_equal(query("", "alice"), BLOOMGATE_LISTED);
}

static void unknown_flags_are_refused(void **state)
{
	for_each(command, commands) for (int bit = 0; bit < 32; bit++)
	{
		/* Every struct starts with its flags. */
		struct bloomgate_request argument = { 0 };

		if (*command == BLOOMGATE_IOC_INFO ||
		    (*command == BLOOMGATE_IOC_QUERY && bit < 2))
			continue;
		if (_IOC_SIZE(*command) == sizeof(argument))
			argument = valid_request(*command);
		argument.flags = 1U << bit;
		assert_int_equal(device_call(*command, &argument), -EINVAL);
	}
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_ABSENT);
}

static void unused_fields_are_refused(void **state)
{
	struct bloomgate_request request = valid_request(BLOOMGATE_IOC_ADD);
	struct bloomgate_match match;

	assert_int_equal(device_call(BLOOMGATE_IOC_QUERY, &request), -EINVAL);
	request.matches = (uintptr_t)&match;
	assert_int_equal(device_call(BLOOMGATE_IOC_ADD, &request), -EINVAL);
	assert_int_equal(device_call(BLOOMGATE_IOC_REMOVE, &request), -EINVAL);
	assert_int_equal(
		device_call(BLOOMGATE_IOC_FLUSH,
			    &(struct bloomgate_flush){ .reserved = 1 }),
		-EINVAL);
	assert_int_equal(
		device_call(BLOOMGATE_IOC_SPARE,
			    &(struct bloomgate_spare){ .reserved = 1 }),
		-EINVAL);
	assert_int_equal(device_call(BLOOMGATE_IOC_RESUME,
				     &(struct bloomgate_pause){ .seconds = 1 }),
			 -EINVAL);
}

static void malformed_set_and_owner_names_are_refused(void **state)
{
	char endless[BLOOMGATE_OWNER_SIZE + 1] = { 0 };
	const char *const names[] = { "a b", "a\n", "\x7f", "\xc3\xa9",
				      endless };

	memset(endless, 'x', BLOOMGATE_OWNER_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_int_equal(add(names[i], "me", "192.0.2.1", 0),
				 CALL_FAILED(EINVAL));
		assert_int_equal(add("", names[i], "192.0.2.1", 0),
				 CALL_FAILED(EINVAL));
		assert_int_equal(lift("", names[i], "192.0.2.1"),
				 CALL_FAILED(EINVAL));
		assert_int_equal(query(names[i], "192.0.2.1"),
				 CALL_FAILED(EINVAL));
		assert_int_equal(flush(names[i], ""), -EINVAL);
		assert_int_equal(flush("", names[i]), -EINVAL);
	}
	assert_int_equal(add("block", "", "192.0.2.1", 0), CALL_FAILED(EINVAL));
	assert_int_equal(add("", "", "192.0.2.1", 0), CALL_FAILED(EINVAL));
	assert_int_equal(add("", endless + 1, "192.0.2.1", 0), BLOOMGATE_ADDED);
}

static void an_unknown_set_is_refused(void **state)
{
	for_each(command, key_commands)
		assert_int_equal(submit(*command, "bloc", owner_for(*command),
					key_of("192.0.2.1")),
				 CALL_FAILED(ENOENT));
	assert_int_equal(flush("blocks", ""), -ENOENT);
}

static void malformed_keys_fail_alone(void **state)
{
	const struct bloomgate_key keys[] = {
		{ .type = 0, .length = 32 },
		{ .type = BLOOMGATE_KEY_NAME + 1, .length = 32 },
		{ .type = BLOOMGATE_KEY_IPV4, .length = 32, .reserved = 1 },
		{ .type = BLOOMGATE_KEY_IPV4, .length = 32, .addr[4] = 1 },
		{ .type = BLOOMGATE_KEY_IPV4, .length = 32, .addr[15] = 1 },
		{ .type = BLOOMGATE_KEY_NAME, .length = 1, .addr[8] = 1 },
		key_of("192.0.2.0/33"),
		key_of("192.0.2.0/288"),
		key_of("192.0.2.1/31"),
		key_of("128.0.0.0/0"),
		key_of("2001:db8::/129"),
		key_of("2001:db8::1/127"),
		key_of("2001:db8:0:1::/63"),
		key_of("::ffff:192.0.2.1"),
		key_of(""),
		key_of("192.0.2.9"),
	};
	const size_t good = ARRAY_SIZE(keys) - 1;
	int32_t results[ARRAY_SIZE(keys)];

	for_each(command, key_commands)
	{
		const struct bloomgate_request request =
			request_for("", owner_for(*command), keys, results,
				    ARRAY_SIZE(keys));

		assert_ok(device_call(*command, &request));
		for (size_t i = 0; i < good; i++)
			if (results[i] != -EINVAL)
				fail_msg("key %zu gave %d", i, results[i]);
		assert_true(results[good] >= 0);
	}
	assert_int_equal(flush("", ""), 0);
}

static void keys_must_suit_the_command_and_set(void **state)
{
	struct bloomgate_key timed = key_of("192.0.2.1");

	timed.seconds = 1;
	assert_int_equal(submit(BLOOMGATE_IOC_QUERY, "", "", timed), -EINVAL);
	assert_int_equal(submit(BLOOMGATE_IOC_REMOVE, "", "", timed), -EINVAL);
	assert_int_equal(query("", "192.0.2.0/24"), -EINVAL);
	assert_int_equal(query("block", "2001:db8::/64"), -EINVAL);
	for_each(command, key_commands)
	{
		assert_int_equal(submit(*command, "block", owner_for(*command),
					key_of("alice")),
				 -EPROTOTYPE);
		assert_int_equal(submit(*command, "users", owner_for(*command),
					key_of("2001:db8::1")),
				 -EPROTOTYPE);
	}
}

static void an_empty_batch_touches_nothing(void **state)
{
	for_each(command, key_commands)
	{
		const struct bloomgate_request request =
			request_for("", owner_for(*command), NULL, NULL, 0);

		assert_ok(device_call(*command, &request));
	}
}

static void a_32_bit_program_gets_the_same_answers(void **state)
{
	/* NOLINTNEXTLINE(cert-env33-c): a fixed command */
	assert_int_equal(system("\"$BUILD/tests/caller32\""), 0);
	assert_ok(dump(*state, GET_BANS, SET("users")));
	assert_string_equal(collected_bans(*state), "i386 alice");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(info_describes_the_module),
		CASE(info_zeroes_a_longer_struct),
		CASE(unknown_commands_are_refused),
		CASE(short_structs_are_refused),
		CASE(longer_structs_need_a_zero_tail),
		CASE(bad_struct_pointers_fault),
		CASE(bad_array_pointers_fault),
		CASE(a_bad_name_pointer_fails_its_key),
		CASE(unknown_flags_are_refused),
		CASE(unused_fields_are_refused),
		CASE(malformed_set_and_owner_names_are_refused),
		CASE(an_unknown_set_is_refused),
		CASE(malformed_keys_fail_alone),
		CASE(keys_must_suit_the_command_and_set),
		CASE(an_empty_batch_touches_nothing),
		CASE(a_32_bit_program_gets_the_same_answers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
