# SPDX-License-Identifier: GPL-2.0

syscall_tests = $(1:%=$(BUILD)/tests/syscall-%)
SYSCALL_HELPERS := $(call objects,$(addprefix tests/syscall/,\
	harness.c device.c netlink.c sets.c wire.c))

GUEST_TESTS += $(call syscall_tests,arguments bans reload dumps events bloom \
	rights limits random)
LONG_TESTS += $(call syscall_tests,faults large soak)

# cmocka hands every case a state, wanted or not.
$(BUILD)/obj/tests/syscall/%_test.o: WARNINGS += -Wno-unused-parameter
.PRECIOUS: $(BUILD)/obj/%.o
$(call syscall_tests,%): LIBS = -lcmocka -pthread
$(call syscall_tests,%): $(BUILD)/obj/tests/syscall/%_test.o $(SYSCALL_HELPERS)
	$(LINK)

$(call syscall_tests,random): $(call objects,tests/syscall/model.c)
$(call syscall_tests,arguments): $(BUILD)/tests/caller32
$(BUILD)/tests/caller32: tests/syscall/caller32.c uapi/bloomgate.h
	@mkdir -p $(@D)
	$(CC) -m32 -O2 $(WARNINGS) -ffreestanding -nostdlib -static -no-pie \
		-e start -I. -I/usr/include/x86_64-linux-gnu -o $@ $<
