libpmtap_a_SOURCES += \
	analysis/disasm/disasm.c \
	analysis/disasm/disasm.h \
	analysis/disasm/registers.c \
	analysis/disasm/registers.h \
	analysis/disasm/veneer.c
