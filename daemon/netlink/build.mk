# SPDX-License-Identifier: GPL-2.0

BUILD_PACKAGES += libnl-genl-3-dev

NETLINK_OBJECTS := $(call objects,$(wildcard daemon/netlink/*.c))
NETLINK_LIBS := -lnl-genl-3 -lnl-3

BG_CPPFLAGS += $(patsubst -I%,-isystem %, \
	$(shell pkg-config --silence-errors --cflags libnl-genl-3.0))
