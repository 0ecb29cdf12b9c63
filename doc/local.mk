EXTRA_DIST += doc/man
manualdir = $(docdir)
dist_manual_DATA = $(sort $(wildcard $(srcdir)/doc/*.md))

# The manual pages come from running each command's --help, so a cross build has none.
if RUNS_ITS_PROGRAMS
noinst_DATA = man/made
endif

make_page = $(AWK) -f $(srcdir)/doc/man/page.awk -v version=$(VERSION) -v date=$(RELEASE_DATE)

man/made: pmtap$(EXEEXT) pmtap-run$(EXEEXT) $(wildcard $(srcdir)/doc/man/*)
	$(AM_V_GEN)rm -rf man && mkdir man && \
	page() { \
	    name=$$1 sections=$$2 && shift 2 && \
	    sed 's|@docdir@|$(docdir)|' $(srcdir)/doc/man/$$sections.man >man/sections && \
	    "$$@" --help | $(make_page) -v name=$$name - man/sections >man/$$name.1; \
	} && \
	page pmtap pmtap ./pmtap && page pmtap-run pmtap-run ./pmtap-run && \
	for command in $$(./pmtap --complete ''); do \
	    page pmtap-$$command command ./pmtap $$command || exit; \
	done && mv man/sections $@

install-manual-pages: $(noinst_DATA)
	test ! -d man || { $(MKDIR_P) "$(DESTDIR)$(mandir)/man1" && $(INSTALL_DATA) man/*.1 "$(DESTDIR)$(mandir)/man1"; }

uninstall-manual-pages: $(noinst_DATA)
	for page in man/*.1; do rm -f "$(DESTDIR)$(mandir)/man1/$${page#man/}"; done

.PHONY: install-manual-pages uninstall-manual-pages
