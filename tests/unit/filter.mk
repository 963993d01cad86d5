# SPDX-License-Identifier: GPL-2.0

FILTER_SOURCES := $(wildcard kmod/filter/*.c) tests/unit/filter_env.c
FILTER_TESTS := filter_bloom filter_names filter_ranges

UNIT_TESTS += $(addprefix $(BUILD)/tests/unit/,$(FILTER_TESTS))

$(addprefix $(BUILD)/tests/unit/,$(FILTER_TESTS)): LIBS = -lcmocka
$(addprefix $(BUILD)/tests/unit/,$(FILTER_TESTS)): $(BUILD)/%: \
		$(call objects,%.c $(FILTER_SOURCES))
	$(LINK)
