// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include <cmocka.h>

#include "service/sectors.h"

#define HEAD_BYTES 600
#define START (2L * SECTOR_BYTES)
#define END (START + 4L * SECTOR_BYTES)

static uint8_t written[1600];
static FILE *file;

static int create(void **state)
{
	unsigned int seed = 1;
	struct sectors sectors;

	(void)state;
	file = tmpfile();
	assert_non_null(file);
	setvbuf(file, NULL, _IONBF, 0);
	fprintf(file, "%*s", HEAD_BYTES, "head\n");
	assert_int_equal(sectors_create(&sectors, file), 0);
	for (size_t i = 0; i < sizeof(written); i++)
		written[i] = rand_r(&seed);
	for (size_t done = 0, part; done < sizeof(written); done += part) {
		part = rand_r(&seed) % 700;
		part = MIN(part, sizeof(written) - done);
		sectors_write(&sectors, written + done, part);
	}
	sectors_pad(&sectors);
	assert_int_equal(ftell(file), END);
	return 0;
}

static int destroy(void **state)
{
	(void)state;
	return fclose(file);
}

static int reopen(struct sectors *sectors)
{
	fseek(file, HEAD_BYTES, SEEK_SET);
	return sectors_open(sectors, file);
}

static int read_back(void)
{
	uint8_t found[sizeof(written)];
	struct sectors sectors;
	int err = reopen(&sectors);

	err = err ?: sectors_read(&sectors, found, sizeof(found));
	if (!err)
		assert_memory_equal(found, written, sizeof(written));
	return err;
}

static void flip(off_t offset)
{
	uint8_t byte;

	assert_int_equal(pread(fileno(file), &byte, 1, offset), 1);
	byte ^= 1U << offset % 8;
	assert_int_equal(pwrite(fileno(file), &byte, 1, offset), 1);
}

static void damage_to_any_byte_is_noticed(void **state)
{
	(void)state;
	for (off_t offset = 0; offset < END; offset++) {
		const int unused = offset >= HEAD_BYTES && offset < START;

		flip(offset);
		assert_int_equal(read_back(), unused ? 0 : -EBADMSG);
		flip(offset);
	}
	assert_int_equal(ftruncate(fileno(file), END - 1), 0);
	assert_int_equal(read_back(), -EBADMSG);
}

static void a_sector_in_the_wrong_place_is_noticed(void **state)
{
	struct sector first;

	(void)state;
	assert_int_equal(pread(fileno(file), &first, SECTOR_BYTES, START),
			 SECTOR_BYTES);
	assert_int_equal(pwrite(fileno(file), &first, SECTOR_BYTES,
				START + SECTOR_BYTES),
			 SECTOR_BYTES);
	assert_int_equal(read_back(), -EBADMSG);
}

static void a_change_in_place_keeps_the_file_sound(void **state)
{
	struct sectors sectors;

	(void)state;
	assert_int_equal(reopen(&sectors), 0);
	for (uint64_t bit = 0; bit < 8 * sizeof(written); bit += 7) {
		assert_int_equal(sectors_set_bit(&sectors, bit),
				 !(written[bit / 8] & 1U << bit % 8));
		written[bit / 8] |= 1U << bit % 8;
		assert_int_equal(read_back(), 0);
	}
	memset(written, 7, 16);
	assert_int_equal(sectors_replace_start(&sectors, written, 16), 0);
	assert_int_equal(read_back(), 0);
}

static void a_change_in_place_hides_no_damage(void **state)
{
	struct sectors sectors;

	(void)state;
	assert_int_equal(reopen(&sectors), 0);
	flip(START + 9);
	assert_int_equal(sectors_set_bit(&sectors, 0), -EBADMSG);
	assert_int_equal(sectors_replace_start(&sectors, written, 16),
			 -EBADMSG);
	assert_int_equal(read_back(), -EBADMSG);
}

#define ON_A_FILE(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_A_FILE(damage_to_any_byte_is_noticed),
		ON_A_FILE(a_sector_in_the_wrong_place_is_noticed),
		ON_A_FILE(a_change_in_place_keeps_the_file_sound),
		ON_A_FILE(a_change_in_place_hides_no_damage),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
