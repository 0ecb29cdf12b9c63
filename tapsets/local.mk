# The whole folder, so that a new subject needs no line here.
tapset_sources = $(sort $(wildcard $(srcdir)/tapsets/*.stp $(srcdir)/tapsets/*.stpm))

tapsetdir = $(pkgdatadir)/tapsets
dist_tapset_DATA = $(tapset_sources) tapsets/lacks.txt

tapsetdocdir = $(docdir)
tapsetdoc_DATA = tapset-reference.md
EXTRA_DIST += tapsets/reference.awk
CLEANFILES += tapset-reference.md

# A missing comment is for the test suite to fail on, and does not stop a build.
tapset-reference.md: $(srcdir)/tapsets/reference.awk $(tapset_sources)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/tapsets/reference.awk $(tapset_sources) >$@ || test -s $@
