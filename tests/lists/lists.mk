# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += ca-certificates iprange openssl gzip bzip2 xz-utils zstd zip time
GUEST_PACKAGES += nginx
HOST_PROGRAMS += $(BUILD)/reader-call $(BUILD)/bad-server
GUEST_PROGRAMS += $(BUILD)/bad-server

KEYS_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/keys_*.c))
UNIT_TESTS += $(KEYS_TESTS)

$(KEYS_TESTS): LIBS = -lutf8proc -lcmocka
$(KEYS_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libkeys.a
	$(LINK)

$(BUILD)/reader-call: LIBS = -lutf8proc
$(BUILD)/reader-call: $(call objects,tests/lists/reader_call.c) \
		$(BUILD)/libreader.a $(BUILD)/libkeys.a | $(BUILD)/bloomgate-reader
	$(LINK)

$(BUILD)/bad-server: $(call objects,tests/lists/bad_server.c)
	$(LINK)

UNIT_TESTS += $(BUILD)/tests/unit/lists_privileges
$(BUILD)/tests/unit/lists_privileges: LIBS = -lcmocka
$(BUILD)/tests/unit/lists_privileges: $(call objects,\
		tests/unit/lists_privileges.c daemon/lists/privileges.c daemon/lists/user.c)
	$(LINK)
