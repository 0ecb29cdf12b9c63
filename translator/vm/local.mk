libpmtap_a_SOURCES += \
	translator/vm/apt.c \
	translator/vm/apt.h \
	translator/vm/boot_files.c \
	translator/vm/boot_files.h \
	translator/vm/channel.c \
	translator/vm/channel.h \
	translator/vm/cpio.c \
	translator/vm/cpio.h \
	translator/vm/fetch.c \
	translator/vm/fetch.h \
	translator/vm/guests.c \
	translator/vm/guests.h \
	translator/vm/kernel.c \
	translator/vm/kernel.h \
	translator/vm/models.c \
	translator/vm/models.h \
	translator/vm/modules.c \
	translator/vm/modules.h \
	translator/vm/monitor.c \
	translator/vm/monitor.h \
	translator/vm/programs.c \
	translator/vm/programs.h \
	translator/vm/qemu.c \
	translator/vm/qemu.h \
	translator/vm/session.c \
	translator/vm/session.h \
	translator/vm/settings.h \
	translator/vm/snapshot.c \
	translator/vm/snapshot.h \
	translator/vm/vm.c \
	translator/vm/vm.h

# Built here only so that the compiler's warnings see it.
noinst_PROGRAMS = translator/vm/agent/pmtap-agent
translator_vm_agent_pmtap_agent_LDADD = libbase.a
translator_vm_agent_pmtap_agent_SOURCES = \
	translator/vm/agent/agent.h \
	translator/vm/agent/command.c \
	translator/vm/agent/health.c \
	translator/vm/agent/main.c \
	translator/vm/agent/port.c \
	translator/vm/agent/protocol.h \
	translator/vm/agent/system.c
