# SPDX-License-Identifier: GPL-2.0

CONFIG_TESTS := $(patsubst %.c,$(BUILD)/%,\
	$(wildcard tests/unit/config_*.c tests/unit/plan_*.c))

UNIT_TESTS += $(CONFIG_TESTS)

$(CONFIG_TESTS): LIBS = $(CONFIG_LIBS) $(LIB_LIBS) -lcmocka
$(CONFIG_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(PLAN_OBJECTS) \
		$(CONFIG_OBJECTS) $(BUILD)/libkeys.a $(LIB_ARCHIVE)
	$(LINK)
