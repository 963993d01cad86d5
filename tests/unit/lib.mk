# SPDX-License-Identifier: GPL-2.0

LIB_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/lib_*.c))
BLOOM_OBJECTS := $(call objects,kmod/filter/bloom.c tests/unit/filter_env.c)

UNIT_TESTS += $(LIB_TESTS)
TIDY_FLAGS += $(shell pkg-config --cflags libnl-3.0) -Idaemon/lib

$(LIB_TESTS): LIBS = $(LIB_LIBS) -lcmocka
$(LIB_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BLOOM_OBJECTS) $(LIB_ARCHIVE)
	$(LINK)
