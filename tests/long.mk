# SPDX-License-Identifier: GPL-2.0
#
# The runs that take too long for `make test`.

DEBUG_KERNEL_PACKAGES := bc bison flex libelf-dev libssl-dev
UNHURRIED := TIMEOUT=0 SUITE_TIMEOUT=14400 PATIENCE=600

.PHONY: test-debug soak test-large test-sanitize coverage debug-packages \
	sanitized-suites measured-suites measured-daemon measured-kmod

debug-packages:
	@tests/install-packages $(DEBUG_KERNEL_PACKAGES)

$(call module_for,debug): KBUILD_FLAGS += GCOV_PROFILE=y
$(call module_for,debug): | debug-packages

test-debug: test-packages
	+@tests/summary $(MAKE) -s $(UNHURRIED) guest-suites-debug MEMORY=4G \
		T='$(T) syscall-faults' CALLS=$(or $(CALLS),1000000)

soak: test-packages
	+@$(MAKE) -s $(UNHURRIED) suite T=syscall-soak VERBOSE=1 CPUS=$(or $(CPUS),4)

test-large: test-packages
	+@$(MAKE) -s $(UNHURRIED) suite T=syscall-large MEMORY=3G

# Reports go to files, since a suite may expect a program to fail, or not hear
# it. GCC's UBSan cannot do that, so it traps and ASan reports the trap.
# SANITIZE is the runtime, for other people's programs that load our PAM module.
REPORTS = $(abspath $(BUILD))/reports
test-sanitize: test-packages
	+@tests/summary $(MAKE) -sk $(UNHURRIED) sanitized-suites \
		SANITIZE=$(shell $(CC) -print-file-name=libasan.so) \
		BUILD=$(BUILD)/sanitize MODULE_BUILD=$(MODULE_BUILD) GUEST_TESTS= \
		CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fsanitize-undefined-trap-on-error'

sanitized-suites: export SHARE = $(REPORTS)
sanitized-suites: export ASAN_OPTIONS = \
	log_path=$(REPORTS)/report:log_exe_name=1:handle_sigill=1:verify_asan_link_order=0
sanitized-suites:
	@rm -rf $(REPORTS) && mkdir -p -m 1777 $(REPORTS)
	+@$(MAKE) host-suites guest-suites-$(KERNEL); status=$$?; \
	if grep -r '' $(REPORTS); then echo 'FAIL sanitizers: reports'; exit 1; fi; \
	exit $$status

coverage: test-packages
	@tests/install-packages gcovr
	+@tests/summary $(MAKE) -s $(UNHURRIED) measured-suites \
		BUILD=$(BUILD)/coverage MODULE_BUILD=$(MODULE_BUILD) \
		CFLAGS='-O1 -g --coverage -fprofile-update=atomic' \
		GUEST_RUNNER='tests/coverage run'

# One after another, since each run adds to the counts of the last.
PART ?= daemon kmod
measured-suites:
	+@$(MAKE) -k -j1 $(PART:%=measured-%)

measured-daemon measured-kmod: export SHARE = $(BUILD)/counts
measured-daemon: programs $(HOST_SUITES) $(HOST_PROGRAMS) $(GUEST_PROGRAMS)
	+@tests/coverage measure daemon $(BUILD)/obj \
		'$(MAKE) host-suites' '$(MAKE) guest-suites-$(KERNEL) GUEST_TESTS='

# Only the debug kernel counts the module's lines.
MODULE_SUITES := syscall-% syscall-faults policy-%
measured-kmod: $(call module_for,debug)
	+@tests/coverage measure kmod $(<D) \
		'$(MAKE) guest-suites-debug T="$(MODULE_SUITES)"'
