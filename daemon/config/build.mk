# SPDX-License-Identifier: GPL-2.0

BUILD_PACKAGES += libinih-dev

UNITS_OBJECTS := $(call objects,daemon/config/units.c)
# These need $(BUILD)/libkeys.a, $(BUILD)/libbloomgate.a and $(LIB_LIBS).
CONFIG_OBJECTS := $(call objects,$(wildcard daemon/config/*.c))
CONFIG_LIBS := -linih -ljansson
