libpmtap_a_SOURCES += \
	translator/disasm/disasm.c \
	translator/disasm/disasm.h
