# SPDX-License-Identifier: GPL-2.0
#
# The test targets; docs/testing.md describes them. A tests/*/*.mk may extend:
#   UNIT_TESTS     cmocka programs that run on the host
#   GUEST_TESTS    cmocka programs that run in the VM
#   LONG_TESTS     the same, but only when T names them in full
#   HOST_PROGRAMS  helpers of tests/host/*.sh
#   GUEST_PROGRAMS helpers of tests/system/*.sh, which run in the VM
#   TEST_PACKAGES  Debian packages that `make test` installs
#   GUEST_PACKAGES those that it only unpacks for the VM: servers, PAM modules
#   TIDY_FLAGS     include paths that clang-tidy needs

KERNEL ?= 6.12
KERNELS := 6.1 6.12
LINTERS := clang-tidy checkpatch shellcheck clang-format
# BTF would need pahole, and the module has no use for it.
KBUILD_FLAGS := W=1 KCFLAGS=-Werror CONFIG_DEBUG_INFO_BTF_MODULES=

VM_PACKAGES := qemu-system-x86 cpio kmod xz-utils libelf1 iproute2 iputils-ping
TEST_PACKAGES += $(VM_PACKAGES) libcmocka-dev clang-format clang-tidy \
	shellcheck sparse perl

# T picks suites by file name, without directory or ending; % is a wildcard.
T ?= %
pick = $(strip $(foreach suite,$(1),\
	$(if $(filter $(basename $(notdir $(T))),$(basename $(notdir $(suite)))),$(suite))))
HOST_SCRIPTS := $(call pick,$(sort $(wildcard tests/host/*-*.sh)))
GUEST_SCRIPTS := $(call pick,$(sort $(wildcard tests/system/*-*.sh)))
HOST_SUITES := $(call pick,$(UNIT_TESTS)) $(HOST_SCRIPTS)
GUEST_SUITES := $(call pick,$(GUEST_TESTS)) $(GUEST_SCRIPTS) \
	$(foreach suite,$(LONG_TESTS),$(if $(filter $(notdir $(suite)),$(T)),$(suite)))
GUEST_RUNNER := tests/run

TEST_SETTINGS := CASE VERBOSE SEED CALLS DURATION PATIENCE SUITE_TIMEOUT \
	SANITIZE ASAN_OPTIONS

# The programs are the same on every kernel, so a run on both shares their
# suites out. Those of the module and of packets run on each.
ifeq ($(words $(filter guest-suites-%,$(MAKECMDGOALS))),2)
LEFT_OUT_ON_6.1 := $(addprefix tests/system/,pam-% path-lists.sh \
	service-crashes.sh service-downloads.sh crowdsec-%)
LEFT_OUT_ON_6.12 := $(addprefix tests/system/,bloom-% cli-% library-% \
	$(patsubst %,service-%.sh,bans blooms lists logins process))
endif

# $(call in_vm,KERNEL) COMMAND...
in_vm = BUILD=$(BUILD) KERNEL=$(1) UNPACK='$(sort $(GUEST_PACKAGES))' \
	MODULE=$(abspath $(call module_for,$(1))) \
	PASS='$(TEST_SETTINGS) $(PASS)' tests/vm/run
module_for = $(MODULE_BUILD)/module-$(1)/bloomgate.ko
# $(call summarise,ARGUMENTS): make on every core, and count the cases.
summarise = tests/summary $(MAKE) -sk -j$(shell nproc) -Otarget $(1)

.PHONY: test suite nothing lint vm demo test-packages vm-packages host-suites \
	$(LINTERS:%=lint-%)

# With a thread a CPU, QEMU 7.2 now and then runs a breakpoint that the kernel
# has just patched out of a static branch, and the guest dies. Each kernel's VM
# gets about one core here anyway.
test: export THREADS := single
test: test-packages
	+@$(call summarise,$(KERNELS:%=guest-suites-%) host-suites \
		$(KERNELS:%=sparse-%) $(LINTERS:%=lint-%))

suite:
	+@tests/summary $(MAKE) -s $(if $(strip $(HOST_SUITES)),host-suites) \
		$(if $(strip $(GUEST_SUITES)),guest-suites-$(KERNEL)) nothing

nothing:
	@:

lint:
	+@tests/summary $(MAKE) -sk $(LINTERS:%=lint-%)

# RUN reaches the guest's shell as typed, with make expanding nothing in it.
unexport RUN
vm: export GUEST_COMMAND := $(value RUN)
vm: vm-packages
	+@$(MAKE) -s programs $(GUEST_PROGRAMS) $(call module_for,$(KERNEL)) >&2
	@$(call in_vm,$(KERNEL)) $(if $(value RUN),bash -c "$$GUEST_COMMAND")

demo: GUEST_PACKAGES :=
demo: vm-packages
	@echo 'Building.'
	+@$(MAKE) -s -j$(shell nproc) programs $(call module_for,$(KERNEL))
	@echo 'Booting a throwaway VM with no network card.'
	@$(call in_vm,$(KERNEL)) tests/demo/run $(LISTS)

test-packages:
	@tests/install-packages $(sort $(BUILD_PACKAGES) $(TEST_PACKAGES))

vm-packages:
	@tests/install-packages $(sort $(BUILD_PACKAGES) $(VM_PACKAGES)) \
		libcmocka-dev >&2

host-suites: $(HOST_SUITES) $(if $(HOST_SCRIPTS),programs $(HOST_PROGRAMS))
	@BUILD=$(abspath $(BUILD)) tests/run $(HOST_SUITES)

guest-suites-%: $(call module_for,%) $(GUEST_SUITES) \
		$(if $(GUEST_SCRIPTS),programs $(GUEST_PROGRAMS))
	@TIMEOUT=$(or $(TIMEOUT),3600) $(call in_vm,$*) $(GUEST_RUNNER) \
		$(filter-out $(LEFT_OUT_ON_$*),$(GUEST_SUITES))

$(LINTERS:%=lint-%): export TIDY_FLAGS += -std=gnu11 -O2 $(subst ',,$(BG_CPPFLAGS))
$(LINTERS:%=lint-%): lint-%:
	@tests/lint $* $(FILES)

.PRECIOUS: $(call module_for,%)
$(call module_for,%): $(MODULE_SOURCES)
	@kernel=$$(tests/vm/kernel $*) && \
		$(call kbuild,$$kernel/build,$(@D),$(KBUILD_FLAGS))

# The kernel's own headers are not clean, so only findings in ours count.
sparse-%: $(call module_for,%)
	@kernel=$$(tests/vm/kernel $*) && log=$(<D)/sparse.log && \
	if ($(call kbuild,$$kernel/build,$(<D),$(KBUILD_FLAGS) C=2)) >$$log 2>&1 && \
		! grep -E '/(kmod|uapi)/[^ ]*: (warning|error)' $$log; \
	then echo 'pass lint: sparse and W=1 on $*'; \
	else echo 'FAIL lint: sparse and W=1 on $*'; tail $$log; false; fi

include tests/long.mk
