libpmtap_a_SOURCES += \
	guests/apt.c \
	guests/apt.h \
	guests/boot_files.c \
	guests/boot_files.h \
	guests/channel.c \
	guests/channel.h \
	guests/cpio.c \
	guests/cpio.h \
	guests/fetch.c \
	guests/fetch.h \
	guests/guests.c \
	guests/guests.h \
	guests/kernel.c \
	guests/kernel.h \
	guests/libraries.c \
	guests/libraries.h \
	guests/models.c \
	guests/models.h \
	guests/modules.c \
	guests/modules.h \
	guests/monitor.c \
	guests/monitor.h \
	guests/programs.c \
	guests/programs.h \
	guests/qemu.c \
	guests/qemu.h \
	guests/session.c \
	guests/session.h \
	guests/snapshot.c \
	guests/snapshot.h \
	guests/vm.c \
	guests/vm.h

guestsdir = $(pkgdatadir)/guests
dist_guests_DATA = guests/programs.mk

# Built here only so that the compiler's warnings see it.
noinst_PROGRAMS = guests/agent/pmtap-agent
guests_agent_pmtap_agent_LDADD = libbase.a
guests_agent_pmtap_agent_SOURCES = \
	guests/agent/agent.h \
	guests/agent/command.c \
	guests/agent/health.c \
	guests/agent/main.c \
	guests/agent/port.c \
	guests/agent/protocol.h \
	guests/agent/system.c
