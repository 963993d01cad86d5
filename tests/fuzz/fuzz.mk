# SPDX-License-Identifier: GPL-2.0
#
# `make fuzz` runs each tests/fuzz/NAME.c under libFuzzer, ASan and UBSan for
# DURATION seconds from SEED; `make fuzz-NAME` runs one. A target may have a
# NAME.seed, a directory NAME.seeds and a NAME.dict. It says what it is built
# from with
#   $(FUZZ)/NAME: $(call fuzzed,SOURCES)
#   $(FUZZ)/NAME: LIBS = ...

FUZZ := $(BUILD)/fuzz
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_CC ?= clang
FUZZ_FLAGS := -std=gnu11 -O1 -g -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all
fuzzed = $(patsubst %.c,$(FUZZ)/obj/%.o,$(wildcard $(1)))

.PHONY: fuzz fuzz-packages $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-packages:
	@tests/install-packages $(sort $(BUILD_PACKAGES)) clang libclang-rt-dev

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(FUZZ)/%
	mkdir -p $<.corpus
	$(if $(wildcard tests/fuzz/$*.seed),cp tests/fuzz/$*.seed $<.corpus)
	$< -max_total_time=$(or $(DURATION),600) -timeout=25 -verbosity=0 \
		-seed=$(or $(SEED),1) \
		-print_funcs=0 -print_final_stats=1 -artifact_prefix=$<- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$<.corpus $(wildcard tests/fuzz/$*.seeds)

$(FUZZ_TARGETS:%=$(FUZZ)/%): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o
	$(FUZZ_CC) $(FUZZ_FLAGS) -o $@ $^ $(LIBS)

$(FUZZ)/obj/%.o: %.c | fuzz-packages
	@mkdir -p $(@D)
	$(FUZZ_CC) $(BG_CPPFLAGS) -U_FORTIFY_SOURCE $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)

$(FUZZ)/config: LIBS = -linih -ljansson -lutf8proc -lm
$(FUZZ)/config: $(call fuzzed,daemon/config/*.c daemon/keys/escape.c \
	daemon/lib/sizing.c)

$(FUZZ)/lists: LIBS = -larchive -lz -lyajl -lutf8proc
$(FUZZ)/lists: $(call fuzzed,daemon/keys/*.c daemon/lib/name.c \
	$(filter-out %/main.c,$(READER_SOURCES)))
