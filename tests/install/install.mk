# SPDX-License-Identifier: GPL-2.0
#
# BOOTS='3 4' DISK=FILE repeats some boots; see tests/install/run.

PRODUCTS = $(BUILD)/install

.PHONY: test-install install-products install-suites
test-install: test-packages
	@tests/install-packages qemu-system-x86 mmdebstrap e2fsprogs lintian
	+@tests/summary $(MAKE) -sk install-suites crowdsec-suite

install-suites: install-products
	@export PRODUCTS=$(abspath $(PRODUCTS)); \
	tests/run tests/install/packages.sh; tests/install/run $$PRODUCTS $(BOOTS)

# This version's packages, a later one's to upgrade to, and a built source tree.
install-products:
	@rm -rf $(PRODUCTS) && mkdir -p $(PRODUCTS)/source
	+@$(call packages_into,new,$(VERSION).1)
	+@$(call packages_into,old,$(VERSION))
	@tar -xf $(BUILD)/$(DIST).tar.gz --strip-components=1 -C $(PRODUCTS)/source
	+@$(MAKE) -s -j$(shell nproc) -C $(PRODUCTS)/source BUILD=build programs

packages_into = $(MAKE) deb VERSION=$(2) >$(BUILD)/deb.log 2>&1 || \
		{ tail -n 40 $(BUILD)/deb.log; exit 1; }; \
	mv $(BUILD)/deb $(PRODUCTS)/$(1)
