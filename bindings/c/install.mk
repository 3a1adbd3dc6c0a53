# The installed C library. The Makefile includes this file; docs/embedding.md describes its use.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
SYSTEM := $(shell $(CC) -dumpmachine)
SYMBOLS := bindings/c/symbols.txt

# Cargo builds for another system into a folder of that system's name.
BUILT := $(abspath $(RELEASE)/../$(CARGO_BUILD_TARGET)/release)
PACKAGE := $(BUILT)/package
DIST := tercet-$(VERSION)-$(SYSTEM)

# The compiler knows the tools for the system that it compiles for.
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
ARCHIVER ?= $(shell $(CC) -print-prog-name=ar)
SYSTEM_LIBS := -lpthread -ldl -lm

.PHONY: install uninstall package dist fortran

# Cargo's archive exposes thousands of symbols of the Rust runtime, which would clash with the
# host's. Joined into one object, all but the ABI can be made local. Both libraries are made from
# that object, so the soname costs no second compilation and stays out of the build tree.
ifneq ($(findstring darwin,$(SYSTEM)),)
SHARED := libtercet.$(VERSION).dylib
SONAME := libtercet.$(MAJOR).dylib
LINK_NAME := libtercet.dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SONAME) -current_version $(VERSION)
STAY_LOADED :=
define join_objects
sed 's/^/_/' $(SYMBOLS) >$@.exports
$(CC) -r -nostdlib -o $@ -Wl,-S,-exported_symbols_list,$@.exports \
	$$(sed 's/^/-Wl,-u,/' $@.exports) $<
endef
else
SHARED := libtercet.so.$(VERSION)
SONAME := libtercet.so.$(MAJOR)
LINK_NAME := libtercet.so
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME),--gc-sections,--as-needed,-z,defs,-z,relro,-z,now
# Unloading would leave the destructors of thread-local values without their code.
STAY_LOADED := -Wl,-z,nodelete
# Section groups go, or a linker would swap ours for those of another Rust library in the program.
# So do the imports of the code that was dropped; the names of functions stay, for profilers.
define join_objects
$(CC) -r -nostdlib -o $@.joined -Wl,--gc-sections,-S $$(sed 's/^/-Wl,-u,/' $(SYMBOLS)) $<
$(OBJCOPY) --keep-global-symbols=$(SYMBOLS) -R .group -R .llvmbc -R .llvmcmd \
	--strip-unneeded --wildcard --keep-symbol='_ZN*' --keep-symbol='_R*' $@.joined $@
rm $@.joined
endef
endif

$(BUILT)/libtercet.a: library ;

# Another compiler may bring another C library, so the libraries are linked again when it changes.
$(PACKAGE)/linker: library
	@mkdir -p $(@D)
	@echo '$(CC) $(LDFLAGS)' | cmp -s - $@ || echo '$(CC) $(LDFLAGS)' >$@

$(PACKAGE)/tercet.o: $(BUILT)/libtercet.a $(SYMBOLS) $(PACKAGE)/linker bindings/c/install.mk
	$(join_objects)

$(PACKAGE)/libtercet.a: $(PACKAGE)/tercet.o
	rm -f $@
	$(ARCHIVER) rcs $@ $<

$(PACKAGE)/$(SHARED): $(PACKAGE)/tercet.o
	$(CC) $(SHARED_FLAGS) $(STAY_LOADED) $(LDFLAGS) -o $@ $< $(SYSTEM_LIBS)

package: $(PACKAGE)/libtercet.a $(PACKAGE)/$(SHARED)

PLACE = PACKAGE='$(PACKAGE)' VERSION=$(VERSION) SHARED=$(SHARED) SONAME=$(SONAME) \
	LINK_NAME=$(LINK_NAME) STATIC_FLAGS='$(strip $(SYSTEM_LIBS) $(STAY_LOADED))' \
	bindings/c/package/place.sh

install: package
	@$(PLACE) install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

uninstall:
	@$(PLACE) uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

dist: package
	rm -rf $(PACKAGE)/$(DIST)
	@$(PLACE) relocatable $(PACKAGE) /$(DIST) /$(DIST)/lib
	tar -C $(PACKAGE) --owner=0 --group=0 --numeric-owner -czf $(BUILT)/$(DIST).tar.gz $(DIST)
	@echo "packed $(BUILT)/$(DIST).tar.gz"

# After a change to the header.
fortran:
	$(PYTHON) bindings/c/fortran/translate.py include/tercet.h \
		>bindings/c/fortran/tercet_interfaces.inc
