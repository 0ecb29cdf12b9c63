libpmtap_a_SOURCES += \
	translator/target/arch.c \
	translator/target/arch.h \
	translator/target/blacklist.c \
	translator/target/config.c \
	translator/target/elf.c \
	translator/target/elf.h \
	translator/target/loading.c \
	translator/target/loading.h \
	translator/target/modinfo.c \
	translator/target/modinfo.h \
	translator/target/modules.c \
	translator/target/state.h \
	translator/target/symbols.c \
	translator/target/target.c \
	translator/target/target.h \
	translator/target/text.c
