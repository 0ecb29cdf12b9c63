libpmtap_a_SOURCES += \
	translator/disasm/disasm.c \
	translator/disasm/disasm.h \
	translator/disasm/registers.c \
	translator/disasm/registers.h
