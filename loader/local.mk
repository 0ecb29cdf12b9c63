bin_PROGRAMS += pmtap-run
pmtap_run_LDADD = libbase.a -lm
pmtap_run_LDFLAGS = -pthread

# From the rings to the result.
record_sources = \
	loader/call_details.c \
	loader/call_details.h \
	loader/core_kinds.c \
	loader/core_kinds.h \
	loader/output.c \
	loader/output.h \
	loader/presets.c \
	loader/presets.h \
	loader/records.c \
	loader/records.h \
	loader/rings.c \
	loader/rings.h \
	loader/scales.c \
	loader/scales.h \
	loader/slowest.c \
	loader/slowest.h \
	loader/summary.c \
	loader/summary.h \
	loader/summary_paths.c \
	loader/tallies.c \
	loader/tallies.h

pmtap_run_SOURCES = $(record_sources) \
	loader/sudo_user.c \
	loader/sudo_user.h \
	loader/cpu_traits.c \
	loader/cpu_traits.h \
	loader/command.c \
	loader/cgroup.c \
	loader/cgroup.h \
	loader/command.h \
	loader/counters.c \
	loader/counters.h \
	loader/control_thread.c \
	loader/control_thread.h \
	loader/device_node.c \
	loader/device_node.h \
	loader/encodings.c \
	loader/encodings.h \
	loader/frames.h \
	loader/handed_sites.c \
	loader/handed_sites.h \
	loader/system_commands.c \
	loader/system_commands.h \
	loader/mappings.c \
	loader/mappings.h \
	loader/module_file.c \
	loader/module_file.h \
	loader/main.c \
	loader/notes.c \
	loader/notes.h \
	loader/queries.c \
	loader/queries.h \
	loader/relay.c \
	loader/relay.h \
	loader/samplers.c \
	loader/samplers.h \
	loader/script_input.c \
	loader/script_input.h \
	loader/user_specimens.c \
	loader/user_specimens.h \
	loader/settings.c \
	loader/settings.h \
	loader/main_loop.c \
	loader/main_loop.h
