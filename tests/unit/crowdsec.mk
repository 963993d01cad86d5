# SPDX-License-Identifier: GPL-2.0

UNIT_TESTS += $(BUILD)/tests/unit/crowdsec_decisions

$(BUILD)/tests/unit/crowdsec_decisions: LIBS = -ljansson $(LIB_LIBS) -lcmocka
$(BUILD)/tests/unit/crowdsec_decisions: $(call objects,\
		tests/unit/crowdsec_decisions.c daemon/service/decisions.c) \
		$(BUILD)/libkeys.a $(LIB_ARCHIVE)
	$(LINK)
