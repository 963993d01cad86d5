# SPDX-License-Identifier: GPL-2.0

GUEST_PROGRAMS += $(BUILD)/tests/system/library_calls $(BUILD)/tests/system/signup

$(BUILD)/tests/system/library_calls: LIBS = -L$(BUILD) -lbloomgate -lcmocka
$(BUILD)/tests/system/library_calls: $(BUILD)/libbloomgate.so \
		$(call objects,tests/system/library_calls.c)
	$(LINK)

# Built as the manual says, with pkg-config pointed at this tree.
$(BUILD)/tests/system/signup: docs/examples/signup.c $(BUILD)/libbloomgate.so \
		$(BUILD)/libbloomgate.pc
	@mkdir -p $(@D)
	$(CC) $(BG_CFLAGS) $(BG_LDFLAGS) -o $@ $< $$(pkg-config --cflags --libs \
		--define-variable=includedir=daemon/lib \
		--define-variable=libdir=$(BUILD) $(BUILD)/libbloomgate.pc)
