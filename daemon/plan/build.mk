# SPDX-License-Identifier: GPL-2.0

# These need $(CONFIG_OBJECTS), and what that needs.
PLAN_OBJECTS := $(call objects,$(wildcard daemon/plan/*.c))
