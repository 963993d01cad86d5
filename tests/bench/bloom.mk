# SPDX-License-Identifier: GPL-2.0

BLOOM_BENCH := $(BUILD)/tests/bench/bloom

TEST_PACKAGES += libbloom-dev

$(BLOOM_BENCH)_pam: LIBS = -lpam -lm
$(BLOOM_BENCH)_rates $(BLOOM_BENCH)_speed: LIBS = -lbloom -lm
$(addprefix $(BLOOM_BENCH)_,pam rates speed): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,kmod/filter/bloom.c tests/unit/filter_env.c) \
		$(LIB_ARCHIVE)
	$(LINK)

BLOOM_PARTS := $(addprefix bench-bloom-,rates speed pam load)
.PHONY: bench-bloom $(BLOOM_PARTS)

# One part at a time, so that none disturbs another's timing.
bench-bloom: test-packages
	@tests/install-packages $(BENCH_PACKAGES)
	+@$(MAKE) -sk -j1 $(BLOOM_PARTS)

bench-bloom-rates: $(BLOOM_BENCH)_rates
	@$< $<.points
	@awk -f tests/bench/bloom_plot.awk $<.points >docs/bloom.svg

bench-bloom-speed: $(BLOOM_BENCH)_speed
	@echo && $<

bench-bloom-pam: programs $(BLOOM_BENCH)_pam
	+@$(MAKE) -s $(call module_for,$(KERNEL))
	@echo && export SHARE=$$(mktemp -d) && trap 'rm -r $$SHARE' EXIT && \
		$(call in_vm,$(KERNEL)) tests/bench/bloom_pam.sh $$SHARE && \
		BUILD=$(abspath $(BUILD)) tests/bench/bloom_pam.sh $$SHARE

bench-bloom-load: programs $(BUILD)/probe/probe.ko $(BUILD)/module-uml/bloomgate.ko
	@lists=$$(mktemp -d) && trap 'rm -r $$lists' EXIT && \
		seq 100000000 | sed 's/^/user/' | split -l 25000000 - $$lists/ && \
		BUILD=$(abspath $(BUILD)) tests/bench/uml \
			$(abspath tests/bench/bloom_load.sh $(BUILD)) $$lists
