# SPDX-License-Identifier: GPL-2.0

$(FUZZ)/control: LIBS = $(PROTOCOL_LIBS) -lutf8proc
$(FUZZ)/control: $(call fuzzed,daemon/keys/*.c \
	$(addprefix daemon/service/,client.c log.c protocol.c task.c))
