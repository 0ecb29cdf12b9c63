bin_PROGRAMS += pmtap
pmtap_LDADD = $(PMTAP_LIBS)
AM_CPPFLAGS += -DPMTAP_BINDIR='"$(bindir)"' -DPMTAP_DATADIR='"$(pkgdatadir)"'

pmtap_SOURCES = translator/cli/main.c $(cli_sources)

cli_sources = \
	translator/cli/cmd_diff.c \
	translator/cli/cmd_doctor.c \
	translator/cli/cmd_events.c \
	translator/cli/cmd_report.c \
	translator/cli/cmd_sample.c \
	translator/cli/cmd_script.c \
	translator/cli/cmd_stall.c \
	translator/cli/cmd_stat.c \
	translator/cli/cmd_vm.c \
	translator/cli/commands.c \
	translator/cli/commands.h \
	translator/cli/complete.c \
	translator/cli/complete.h \
	translator/cli/examples.c \
	translator/cli/examples.h \
	translator/cli/foreign.c \
	translator/cli/foreign.h \
	translator/cli/functions.c \
	translator/cli/functions.h \
	translator/cli/inspection.c \
	translator/cli/inspection.h \
	translator/cli/launch.c \
	translator/cli/launch.h \
	translator/cli/layout.c \
	translator/cli/layout.h \
	translator/cli/library_files.c \
	translator/cli/library_files.h \
	translator/cli/machine.c \
	translator/cli/machine.h \
	translator/cli/machine_run.c \
	translator/cli/options.c \
	translator/cli/options.h \
	translator/cli/passes.c \
	translator/cli/passes.h \
	translator/cli/values.c \
	translator/cli/values.h \
	translator/cli/workload.c \
	translator/cli/workload.h

DISTCLEANFILES = pmtap-srcdir
