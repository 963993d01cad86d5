# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += curl jq

.PHONY: test-crowdsec crowdsec-suite
test-crowdsec: test-packages
	+@tests/summary $(MAKE) -s crowdsec-suite

# CrowdSec is only unpacked: installing it would register with its makers.
crowdsec-suite: GUEST_PACKAGES := crowdsec
crowdsec-suite: programs $(MODULE_BUILD)/module-6.12/bloomgate.ko
	@TIMEOUT=2400 SUITE_TIMEOUT=2400 VERBOSE=1 MEMORY=4G $(call in_vm,6.12) \
		tests/run tests/crowdsec/real-api.sh
