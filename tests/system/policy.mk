# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += nftables netbase ipset
GUEST_PACKAGES += sudo
GUEST_PROGRAMS += $(BUILD)/tests/system/probe

$(BUILD)/tests/system/probe: \
		$(call objects,tests/system/policy_probe.c tests/system/policy_craft.c)
	$(LINK)
