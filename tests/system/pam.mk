# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += pamtester openssh-client jq
GUEST_PACKAGES += openssh-server
GUEST_PROGRAMS += $(BUILD)/tests/system/libnss_alias.so.2

$(BUILD)/tests/system/libnss_alias.so.2: LIBS = -shared
$(BUILD)/tests/system/libnss_alias.so.2: $(call objects,tests/system/pam_alias.c)
	$(LINK)
