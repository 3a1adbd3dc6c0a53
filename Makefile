# make demo    builds the library and recovers a simulated signal (ARGS="FILE COLUMNS K" for your own)
# make test    runs every test and check; test-NAME runs one suite
# make bench   times Tercet against its peers (ARGS=--help lists the choices)
# make install installs under PREFIX (and DESTDIR); make dist packs a relocatable archive

CARGO ?= cargo
PYTHON ?= python3
CFLAGS ?= -O2 -Wall -Wextra
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
RELEASE := $(TARGET)/release
BINDINGS := $(patsubst bindings/%/check.sh,test-binding-%,$(wildcard bindings/*/check.sh))

.PHONY: library header demo test test-lint test-rust test-c $(BINDINGS) bench

library:
	$(CARGO) build --release --locked

# After a change to src/ffi.
header:
	$(CARGO) check --locked
	cp "$$(ls -t $(TARGET)/debug/build/tercet-*/out/tercet.h | head -n 1)" include/tercet.h

demo: library
	$(CC) $(CFLAGS) -Iinclude -o $(RELEASE)/demo bindings/c/examples/demo.c \
		-L$(RELEASE) -Wl,-rpath,$(RELEASE) -ltercet -lm
	@$(RELEASE)/demo $(ARGS)

test: test-lint test-rust test-c $(BINDINGS)

test-lint:
	scripts/lint.sh

test-rust:
	$(CARGO) test --locked --test rust

test-c: library
	tests/c/check.sh

$(BINDINGS): test-binding-%: library
	bash bindings/$*/check.sh

bench: library .tools/bench/.complete
	.tools/bench/bin/python bench/run.py $(ARGS)

.tools/bench/.complete: bench/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

-include bindings/c/install.mk
