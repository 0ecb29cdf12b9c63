# SPDX-License-Identifier: GPL-2.0-only
# Each folder lists its own files in its local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/translator -I$(srcdir)/runtime -I$(srcdir) -Itranslator \
	$(JSONC_CFLAGS) $(LIBELF_CFLAGS) $(LIBDW_CFLAGS) $(CAPSTONE_CFLAGS) $(CURSES_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)

bin_PROGRAMS =
check_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .ci CHANGELOG.md dev bench $(addprefix debian/,changelog control copyright pmtap.install pmtap-run.install rules source)

# libbase.a needs only libc, so that pmtap-run can link it. libpmtap.a is the rest.
noinst_LIBRARIES = libbase.a libpmtap.a
libbase_a_SOURCES =
libpmtap_a_SOURCES =
nodist_libpmtap_a_SOURCES =
PMTAP_LIBS = libpmtap.a libbase.a $(JSONC_LIBS) $(LIBDW_LIBS) $(LIBELF_LIBS) $(PFM_LIBS) \
	$(CAPSTONE_LIBS) $(CURSES_LIBS) $(IBERTY_LIBS) -lm

include base/local.mk
include runtime/local.mk
include translator/diag/local.mk
include translator/syntax/local.mk
include translator/target/local.mk
include translator/debuginfo/local.mk
include translator/events/local.mk
include translator/manifest/local.mk
include translator/probes/local.mk
include translator/sema/local.mk
include translator/codegen/local.mk
include translator/build/local.mk
include results/local.mk
include results/saved/local.mk
include options/local.mk
include loader/local.mk
include guests/local.mk
include analysis/disasm/local.mk
include analysis/local.mk
include doctor/local.mk
include selftest/local.mk
include cli/local.mk
include tapsets/local.mk
include examples/local.mk
include doc/local.mk
include completion/local.mk
include testsuite/local.mk
include testsuite/unit/local.mk
include testsuite/fuzz/local.mk

# pmtap builds the runtime for each kernel, and the agent and pmtap-run for each guest, from installed sources.
installed_sources = runtime guests/agent base options loader translator/manifest results selftest/module
EXTRA_DIST += runtime

install-data-local: install-manual-pages
	(cd $(srcdir) && find $(installed_sources) -name saved -prune -o \( -name '*.[chS]' -o -name Kbuild -o -name 'page.*' \) -print) | \
	while read -r file; do \
	    $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	    $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

uninstall-local: uninstall-manual-pages
	for folder in $(installed_sources); do rm -rf "$(DESTDIR)$(pkgdatadir)/$${folder%%/*}"; done

uninstall-hook:
	rmdir "$(DESTDIR)$(tapsetdir)" "$(DESTDIR)$(exampledir)" "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(docdir)" 2>/dev/null || :

clean-local:
	rm -rf man testsuite/results

# A folder in EXTRA_DIST also brings along what was built in its namesake in the build folder.
dist-hook:
	find "$(distdir)" \( -name .deps -o -name .dirstamp -o -name '*.o' \) -prune -exec rm -rf {} +
	cd "$(distdir)" && rm -f $(check_PROGRAMS)
