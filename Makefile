# SPDX-License-Identifier: GPL-2.0
#
# Each directory describes itself in a build.mk, which may extend:
#   PROGRAMS       what `make programs` builds
#   BUILD_PACKAGES Debian packages needed to build
# tests/build.mk has the test targets, and more such lists.

VERSION := 0.1.0
BUILD ?= build
MODULE_BUILD ?= $(BUILD)
KDIR ?= /lib/modules/$(shell uname -r)/build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wmissing-prototypes -Wformat=2
HARDENING := -fstack-protector-strong -fstack-clash-protection
BG_CPPFLAGS = -D_GNU_SOURCE -DBLOOMGATE_VERSION='"$(VERSION)"' -I. -Idaemon \
	$(filter-out -D_FORTIFY_SOURCE=%,$(CPPFLAGS)) -D_FORTIFY_SOURCE=2
BG_CFLAGS = -std=gnu11 -fPIC $(WARNINGS) $(HARDENING) $(CFLAGS)
BG_LDFLAGS = -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)

BUILD_PACKAGES := build-essential pkg-config

# $(call objects,SOURCES), and the recipe that links them with $(LIBS).
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LINK = mkdir -p $(@D) && \
	$(CC) $(BG_CFLAGS) $(BG_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(LIBS)

# $(call kbuild,KDIR,DIRECTORY,FLAGS) builds the module in DIRECTORY. Kbuild
# writes beside the sources, so it is given links to them.
MODULE_SOURCES := $(wildcard Kbuild uapi/*.h kmod/*/*.[ch]) \
	$(filter-out %.mod.c,$(wildcard kmod/*.[ch]))
kbuild = mkdir -p $(2) && \
	for file in $(MODULE_SOURCES); do \
		mkdir -p $(2)/$$(dirname $$file) && ln -sf $(CURDIR)/$$file $(2)/$$file; \
	done && \
	env -u MAKEFLAGS -u CFLAGS -u LDFLAGS \
		make -s -C $(1) M=$(abspath $(2)) $(3) modules

.PHONY: all programs module clean
all: programs module

include $(sort $(wildcard daemon/*/build.mk tests/*/*.mk))
include $(wildcard packaging/build.mk tests/build.mk)

programs: $(PROGRAMS)

module:
	@test -d $(KDIR) || { \
		echo "No kernel headers in $(KDIR)."; \
		echo "Install linux-headers-$$(uname -r), or set KDIR. 'make programs' and 'make demo' need neither."; \
		false; } >&2
	@$(call kbuild,$(KDIR),$(BUILD)/module)
	cp $(BUILD)/module/bloomgate.ko $(BUILD)/

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BG_CPPFLAGS) $(BG_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)
	rm -f *.ko *.o *.mod *.mod.c .*.o .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' -o -name '.*.d' \) -delete

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
