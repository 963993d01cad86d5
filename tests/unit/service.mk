# SPDX-License-Identifier: GPL-2.0

SERVICE_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/service_*.c))

UNIT_TESTS += $(SERVICE_TESTS)

$(SERVICE_TESTS): LIBS = $(SERVICE_LIBS) -lcmocka
$(SERVICE_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(SERVICE_PARTS)
	$(LINK)
