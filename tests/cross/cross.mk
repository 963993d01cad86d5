# SPDX-License-Identifier: GPL-2.0
#
# The module for arm64, and the filter's unit tests on other word sizes and
# byte orders. Each architecture has its GNU triplet and its emulator.

CROSS_armhf := arm-linux-gnueabihf qemu-arm
CROSS_s390x := s390x-linux-gnu qemu-s390x
cross_tests = $(FILTER_TESTS:%=$(BUILD)/cross-$(1)/tests/unit/%)

.PHONY: test-cross
test-cross:
	@tests/install-packages build-essential qemu-user kmod cpio
	+@$(call summarise,cross-filter-armhf cross-filter-s390x $(KERNELS:%=cross-module-%))

# tests/run takes programs, so each test gets a script that emulates it.
cross-filter-%:
	+@tools=$$(tests/cross/toolchain $*) && . $$tools/env && \
	$(MAKE) BUILD=$(BUILD)/cross-$* $(call cross_tests,$*) \
		CC="$(word 1,$(CROSS_$*))-gcc --sysroot=$$tools/target" && \
	for test in $(call cross_tests,$*); do \
		printf '#!/bin/sh\nexec %s -L "%s" -E LD_LIBRARY_PATH="%s" %s\n' \
			$(word 2,$(CROSS_$*)) $$tools/target \
			$$tools/target/lib/$(word 1,$(CROSS_$*)) $$test | \
			install /dev/stdin $$test-$* || exit; \
	done
	@tests/run $(addsuffix -$*,$(call cross_tests,$*))

cross-module-%:
	@tools=$$(tests/cross/toolchain arm64) && module=$(BUILD)/cross-arm64/module-$* && \
	. $$tools/env && \
	if ($(call kbuild,$$tools/headers-$*,$(BUILD)/cross-arm64/module-$*,$(KBUILD_FLAGS) \
		ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-)) && \
		readelf -h $$module/bloomgate.ko | grep -q AArch64; \
	then echo 'pass arm64: the module builds on $*'; \
	else echo 'FAIL arm64: the module builds on $*'; false; fi
