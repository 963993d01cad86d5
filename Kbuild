# SPDX-License-Identifier: GPL-2.0
obj-m := bloomgate.o
bloomgate-y := $(addprefix kmod/, main.o ban_table.o bans.o batch.o chunk.o device.o draft.o \
	drops.o dump.o events.o hook.o key.o memory.o netlink.o packet.o \
	reload.o ruleset.o scope.o set.o snapshot.o spare.o)
bloomgate-y += $(addprefix kmod/filter/, bloom.o front.o names.o ranges4.o \
	ranges6.o sieve.o)
