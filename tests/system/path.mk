# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += iprange jq
GUEST_PROGRAMS += $(BUILD)/tests/same-ranges

$(BUILD)/tests/same-ranges: LIBS = -pthread
$(BUILD)/tests/same-ranges: $(call objects,tests/system/same_ranges.c) \
		$(SYSCALL_HELPERS)
	$(LINK)
