# SPDX-License-Identifier: GPL-2.0
#
# install, uninstall, dist and deb; docs/install.md describes them.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
SBINDIR ?= $(PREFIX)/sbin
LIBDIR ?= $(PREFIX)/lib
LIBEXECDIR ?= $(PREFIX)/libexec/bloomgate
DATADIR ?= $(PREFIX)/share
# Holds the directories of systemd, udev, sysusers.d and modules-load.d.
SYSTEMDIR ?= $(PREFIX)/lib
UNITDIR ?= $(SYSTEMDIR)/systemd/system
UDEVDIR ?= $(SYSTEMDIR)/udev/rules.d
ZSHDIR ?= $(DATADIR)/zsh/site-functions
# PAM and DKMS look in one place each, whatever the prefix.
PAMDIR ?= /lib/$(shell $(CC) -print-multiarch)/security
DKMSDIR ?= /usr/src/bloomgate-$(VERSION)

# $(call into,DIRECTORY,FILES) gives the SOURCE:DESTINATION words of the lists
# below, from which both install and uninstall work.
into = $(foreach file,$(2),$(file):$(1)/$(notdir $(file)))
source_of = $(firstword $(subst :, ,$(1)))
destination_of = "$(DESTDIR)$(lastword $(subst :, ,$(1)))"

EXECUTABLES = $(call into,$(LIBEXECDIR),$(filter $(BUILD)/bloomgate%,$(PROGRAMS)))
LINKS = $(LIBEXECDIR)/bloomgate:$(BINDIR)/bloomgate \
	$(LIBEXECDIR)/bloomgated:$(SBINDIR)/bloomgated \
	$(LIBDIR)/$(LIB_SONAME):$(LIBDIR)/libbloomgate.so
TEMPLATES = packaging/system/bloomgate.service.in:$(UNITDIR)/bloomgate.service \
	packaging/dkms.conf.in:$(DKMSDIR)/dkms.conf \
	daemon/lib/libbloomgate.pc.in:$(LIBDIR)/pkgconfig/libbloomgate.pc
DATA = $(call into,$(LIBDIR),$(BUILD)/$(LIB_SONAME)) \
	$(call into,$(PREFIX)/include,daemon/lib/libbloomgate.h) \
	$(call into,$(PREFIX)/include/bloomgate,$(wildcard uapi/*.h)) \
	$(call into,$(PAMDIR),$(BUILD)/pam_bloomgate.so) \
	daemon/pam/profile:/usr/share/pam-configs/bloomgate \
	packaging/system/udev.rules:$(UDEVDIR)/60-bloomgate.rules \
	packaging/system/sysusers.conf:$(SYSTEMDIR)/sysusers.d/bloomgate.conf \
	packaging/system/modules-load.conf:$(SYSTEMDIR)/modules-load.d/bloomgate.conf \
	packaging/completion/bloomgate.bash:$(DATADIR)/bash-completion/completions/bloomgate \
	$(call into,$(ZSHDIR),packaging/completion/_bloomgate) \
	$(call into,$(DATADIR)/doc/bloomgate,$(wildcard README.md)) \
	$(foreach file,$(wildcard docs/*.* docs/examples/*),\
		$(file):$(DATADIR)/doc/bloomgate/$(file)) \
	$(foreach page,$(wildcard docs/man/*),\
		$(call into,$(DATADIR)/man/man$(subst .,,$(suffix $(page))),$(page))) \
	$(foreach file,$(MODULE_SOURCES),$(file):$(DKMSDIR)/$(file))
# The administrator's: never overwritten, and removed only if unedited.
CONFIGURATION = $(call into,/etc/bloomgate,$(wildcard packaging/etc/*)) \
	packaging/fail2ban.conf:/etc/fail2ban/action.d/bloomgate.conf
OWN_DIRECTORIES = $(LIBEXECDIR) $(PREFIX)/include/bloomgate \
	$(DATADIR)/doc/bloomgate $(DKMSDIR) /etc/bloomgate

# $(call for_each,LIST,COMMAND): a recipe line for each word of LIST, in which
# the shell has $from and $to.
define for_each
$(foreach pair,$(1),
	@from=$(call source_of,$(pair)) to=$(call destination_of,$(pair)); $(2))
endef
FILL_IN = sed $(foreach name,VERSION PREFIX BINDIR SBINDIR LIBDIR,\
	-e 's|@$(name)@|$($(name))|g')
# With DESTDIR, the running system is left alone.
ON_THIS_HOST = $(if $(DESTDIR),@:,packaging/register)

DIST := bloomgate-$(VERSION)
DIST_FILES := $(wildcard .ci .clang-format .clang-tidy .gitignore .shellcheckrc \
	CHANGELOG.md Kbuild LICENSES Makefile README.md \
	daemon debian docs kmod packaging tests uapi)
DEB_PACKAGES := debhelper dh-dkms fakeroot

.PHONY: dependencies install uninstall dist deb

dependencies:
	@tests/install-packages $(sort $(BUILD_PACKAGES))

install: programs
	$(ON_THIS_HOST) check
	$(call for_each,$(EXECUTABLES),install -D "$$from" "$$to")
	$(call for_each,$(DATA),install -Dm644 "$$from" "$$to")
	$(call for_each,$(TEMPLATES),$(FILL_IN) "$$from" | install -Dm644 /dev/stdin "$$to")
	$(call for_each,$(CONFIGURATION),test -e "$$to" || install -Dm644 "$$from" "$$to")
	$(call for_each,$(LINKS),umask 022; mkdir -p "$${to%/*}" && \
		ln -sfr "$(DESTDIR)$$from" "$$to")
	@install -d "$(DESTDIR)/etc/bloomgate/conf.d"
	$(ON_THIS_HOST) add $(VERSION) $(UNITDIR) $(SYSTEMDIR)

uninstall:
	$(ON_THIS_HOST) remove
	$(call for_each,$(LINKS) $(EXECUTABLES) $(DATA) $(TEMPLATES),rm -f "$$to")
	$(call for_each,$(CONFIGURATION),if cmp -s "$$from" "$$to"; then rm "$$to"; \
		elif test -e "$$to"; then echo "Keeping $$to"; fi)
	@for directory in $(OWN_DIRECTORIES:%="$(DESTDIR)%"); do \
		test ! -d "$$directory" || find "$$directory" -type d -empty -delete; \
	done
	$(ON_THIS_HOST) refresh

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST).tar.gz --exclude-from=.gitignore --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=go=rX \
		--transform='s|^|$(DIST)/|S' $(DIST_FILES)

# From the tarball, which proves that complete and keeps the checkout clean.
deb: dist
	@tests/install-packages $(sort $(BUILD_PACKAGES) $(DEB_PACKAGES))
	rm -rf $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xf $(BUILD)/$(DIST).tar.gz -C $(BUILD)/deb
	sed -i '1s/(.*)/($(VERSION))/' $(BUILD)/deb/$(DIST)/debian/changelog
	cd $(BUILD)/deb/$(DIST) && env -u MAKEFLAGS -u BUILD \
		DEB_BUILD_OPTIONS="noautodbgsym $$DEB_BUILD_OPTIONS" dpkg-buildpackage -b --no-sign
	rm -rf $(BUILD)/deb/$(DIST)
	@ls $(BUILD)/deb/*.deb
