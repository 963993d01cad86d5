# SPDX-License-Identifier: GPL-2.0

BUILD_PACKAGES += libpam0g-dev

PROGRAMS += $(BUILD)/pam_bloomgate.so

$(BUILD)/pam_bloomgate.so: LIBS = -lpam $(LIB_LIBS) -shared \
	-Wl,-z,defs,--version-script,daemon/pam/exports.map
$(BUILD)/pam_bloomgate.so: daemon/pam/exports.map $(UNITS_OBJECTS) \
		$(call objects,$(wildcard daemon/pam/*.c) daemon/keys/escape.c) \
		$(LIB_ARCHIVE)
	$(LINK)
