bin_PROGRAMS += pmtap
pmtap_LDADD = $(PMTAP_LIBS)
AM_CPPFLAGS += -DPMTAP_BINDIR='"$(bindir)"' -DPMTAP_DATADIR='"$(pkgdatadir)"'

pmtap_SOURCES = \
	translator/cli/commands.h \
	translator/cli/layout.c \
	translator/cli/layout.h \
	translator/cli/machine.h \
	translator/cli/main.c \
	translator/cli/options.c \
	translator/cli/options.h \
	translator/cli/values.c \
	translator/cli/values.h

DISTCLEANFILES = pmtap-srcdir
