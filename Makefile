# SPDX-License-Identifier: GPL-2.0
#
# Each directory describes itself in a build.mk, which may extend:
#   PROGRAMS       what `make programs` builds
#   UNIT_TESTS     cmocka programs that run on the host
#   GUEST_PROGRAMS programs that the tests need inside the VM
#   BUILD_PACKAGES Debian packages needed to build
#   TEST_PACKAGES  further packages that `make test` needs

VERSION := 0.1.0
BUILD ?= build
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

.PHONY: all programs module clean
all: programs module

include $(sort $(wildcard daemon/*/build.mk)) \
	$(sort $(wildcard tests/build.mk tests/*/*.mk packaging/build.mk))

programs: $(PROGRAMS)

module:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BG_CPPFLAGS) $(BG_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)
	git clean -qfX kmod ':(glob)*' ':(glob).*'

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
