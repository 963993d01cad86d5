# SPDX-License-Identifier: GPL-2.0

SERVICE_HELPERS := $(patsubst %.c,$(BUILD)/%,\
	$(wildcard tests/system/service_*.c))

GUEST_PROGRAMS += $(SERVICE_HELPERS)
TEST_PACKAGES += e2fsprogs jq socat sqlite3 util-linux
GUEST_PACKAGES += nginx

$(SERVICE_HELPERS): LIBS = $(LIB_LIBS)
$(SERVICE_HELPERS): $(BUILD)/%: $(BUILD)/obj/%.o $(LIB_ARCHIVE)
	$(LINK)

# 200 kills, 100 reloads under a stream of packets, and real power cuts.
.PHONY: test-crashes power-cuts
test-crashes: test-packages
	+@THOROUGH=yes tests/summary $(MAKE) -s $(UNHURRIED) T=service-crashes \
		PASS=THOROUGH VERBOSE=1 guest-suites-$(KERNEL) power-cuts

power-cuts: programs $(SERVICE_HELPERS) $(call module_for,$(KERNEL))
	@BUILD=$(abspath $(BUILD)) KERNEL=$(KERNEL) \
		MODULE=$(abspath $(call module_for,$(KERNEL))) \
		tests/run tests/system/service_power_cut.sh
