bin_PROGRAMS += pmtap
pmtap_LDADD = $(PMTAP_LIBS)
AM_CPPFLAGS += -DPMTAP_BINDIR='"$(bindir)"' -DPMTAP_DATADIR='"$(pkgdatadir)"'

pmtap_SOURCES = cli/main.c $(cli_sources)

cli_sources = \
	cli/capture.c \
	cli/capture.h \
	cli/cmd_diff.c \
	cli/cmd_doctor.c \
	cli/cmd_events.c \
	cli/cmd_graph.c \
	cli/cmd_report.c \
	cli/cmd_sample.c \
	cli/cmd_script.c \
	cli/cmd_selftest.c \
	cli/cmd_stall.c \
	cli/cmd_stat.c \
	cli/cmd_top.c \
	cli/cmd_vm.c \
	cli/commands.c \
	cli/commands.h \
	cli/complete.c \
	cli/complete.h \
	cli/examples.c \
	cli/examples.h \
	cli/functions.c \
	cli/functions.h \
	cli/inspection.c \
	cli/inspection.h \
	cli/launch.c \
	cli/launch.h \
	cli/layout.c \
	cli/layout.h \
	cli/library_files.c \
	cli/library_files.h \
	cli/machine.c \
	cli/machine.h \
	cli/machine_run.c \
	cli/passes.c \
	cli/passes.h \
	cli/selftest_module.c \
	cli/selftest_module.h \
	cli/stat_run.h \
	cli/top_screen.c \
	cli/top_screen.h \
	cli/usage.c \
	cli/usage.h \
	cli/workload.c \
	cli/workload.h

DISTCLEANFILES = pmtap-srcdir
