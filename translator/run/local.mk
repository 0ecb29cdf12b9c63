bin_PROGRAMS += pmtap-run
pmtap_run_LDADD = libbase.a -lm
pmtap_run_LDFLAGS = -pthread

# From the rings to the result.
record_sources = \
	translator/run/outlet.c \
	translator/run/outlet.h \
	translator/run/presets.c \
	translator/run/presets.h \
	translator/run/records.c \
	translator/run/records.h \
	translator/run/rings.c \
	translator/run/rings.h \
	translator/run/slowest.c \
	translator/run/slowest.h \
	translator/run/summary.c \
	translator/run/summary.h \
	translator/run/summary_paths.c \
	translator/run/tallies.c \
	translator/run/tallies.h

pmtap_run_SOURCES = $(record_sources) \
	translator/run/caller.c \
	translator/run/caller.h \
	translator/run/command.c \
	translator/run/command.h \
	translator/run/counters.c \
	translator/run/counters.h \
	translator/run/driver.c \
	translator/run/driver.h \
	translator/run/frames.h \
	translator/run/jobs.c \
	translator/run/jobs.h \
	translator/run/loader.c \
	translator/run/loader.h \
	translator/run/main.c \
	translator/run/notes.c \
	translator/run/notes.h \
	translator/run/relay.c \
	translator/run/relay.h \
	translator/run/samplers.c \
	translator/run/samplers.h \
	translator/run/settings.c \
	translator/run/settings.h \
	translator/run/watch.c \
	translator/run/watch.h
