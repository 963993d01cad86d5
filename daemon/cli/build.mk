# SPDX-License-Identifier: GPL-2.0
#
# One program, linked twice; handover.c says why.

PROGRAMS += $(BUILD)/bloomgate $(BUILD)/bloomgate-full

CLI_HEAVY := $(addprefix daemon/cli/,check.c local.c size.c survey.c watch.c)
CLI_COMMON := $(filter-out $(CLI_HEAVY) daemon/cli/handover.c,\
	$(wildcard daemon/cli/*.c)) daemon/service/protocol.c
CLI_ARCHIVES := $(addprefix $(BUILD)/,libreader.a libkeys.a libbloomgate.a)

$(BUILD)/bloomgate: LIBS = $(PROTOCOL_LIBS) -lutf8proc
$(BUILD)/bloomgate: $(call objects,$(CLI_COMMON) daemon/cli/handover.c \
		$(addprefix daemon/config/,nearest.c units.c words.c)) $(CLI_ARCHIVES)
	$(LINK)

$(BUILD)/bloomgate-full: LIBS = $(PROTOCOL_LIBS) $(CONFIG_LIBS) \
	$(NETLINK_LIBS) $(LIB_LIBS)
$(BUILD)/bloomgate-full: $(call objects,$(CLI_COMMON) $(CLI_HEAVY) \
		$(wildcard $(addprefix daemon/,config/*.c netlink/*.c plan/*.c))) \
		$(CLI_ARCHIVES)
	$(LINK)
