# make demo    builds the library and recovers a simulated signal (ARGS="FILE COLUMNS K" for your own)
# make test    runs every test and check; test-NAME runs one suite
# make bench   times Tercet against its peers (ARGS=--help lists the choices)

CARGO ?= cargo
PYTHON ?= python3
CFLAGS ?= -O2 -Wall -Wextra
RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
BINDINGS := $(patsubst bindings/%/check.sh,test-binding-%,$(wildcard bindings/*/check.sh))

.PHONY: library demo test test-lint test-rust $(BINDINGS) bench

library:
	$(CARGO) build --release --locked

test: test-lint test-rust $(BINDINGS)

test-lint:
	scripts/lint.sh

test-rust:
	$(CARGO) test --locked --test rust

$(BINDINGS): test-binding-%: library
	bash bindings/$*/check.sh

bench: library .tools/bench/.complete
	.tools/bench/bin/python bench/run.py $(ARGS)

.tools/bench/.complete: bench/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

-include bindings/c/install.mk
