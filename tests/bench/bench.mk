# SPDX-License-Identifier: GPL-2.0
#
# `make bench [ONLY=SECTIONS] [WORKLOADS=NAMES] [LISTS=FILES]`, and
# `make bench-docs`; docs/performance.md describes them.

# clang-tidy needs the headers.
TEST_PACKAGES += libmnl-dev
BENCH_PACKAGES := libmnl-dev nftables ipset iptables iprange python3 \
	flex bison bc

$(BUILD)/measure: LIBS = -lmnl $(NETLINK_LIBS) $(LIB_LIBS)
$(BUILD)/measure: $(call objects,$(wildcard tests/bench/measure/*.c)) \
		$(NETLINK_OBJECTS) $(BUILD)/libkeys.a $(BUILD)/libbloomgate.a
	$(LINK)

$(BUILD)/module-uml/bloomgate.ko: $(MODULE_SOURCES) tests/bench/uml.config
	@kernel=$$(tests/bench/uml) && $(call kbuild,$$kernel,$(@D),ARCH=um)

$(BUILD)/probe/probe.ko: $(MODULE_SOURCES) $(wildcard tests/bench/probe/*) \
		tests/bench/uml.config
	@mkdir -p $(@D) && ln -sf $(CURDIR)/tests/bench/probe/* $(@D)
	@kernel=$$(tests/bench/uml) && env -u MAKEFLAGS -u CFLAGS -u LDFLAGS \
		make -s -C $$kernel M=$(abspath $(@D)) ARCH=um \
		KCFLAGS='-Werror -I$(CURDIR)' modules

.PHONY: bench bench-docs
bench: vm-packages
	@tests/install-packages $(BENCH_PACKAGES)
	+@$(MAKE) -s programs $(BUILD)/measure $(BUILD)/probe/probe.ko \
		$(call module_for,uml) $(call module_for,6.12)
	@BUILD=$(abspath $(BUILD)) tests/bench/run

# The page's table lies between two comments.
bench-docs: bench
	sed -i -e '/^<!-- figures/,/^<!-- end/{//!d}' \
		-e '/^<!-- figures/r $(BUILD)/bench/table.md' docs/performance.md
	cp $(BUILD)/bench/chart.svg docs/performance.svg
