libpmtap_a_SOURCES += \
	translator/target/arch.c \
	translator/target/arch.h \
	translator/target/blacklist.c \
	translator/target/config.c \
	translator/target/elf.c \
	translator/target/elf.h \
	translator/target/headers.c \
	translator/target/headers.h \
	translator/target/llvm.c \
	translator/target/llvm.h \
	translator/target/modinfo.c \
	translator/target/modinfo.h \
	translator/target/modules.c \
	translator/target/packages.c \
	translator/target/packages.h \
	translator/target/signing_key.c \
	translator/target/signing_key.h \
	translator/target/program_image.c \
	translator/target/program_image.h \
	translator/target/programs.c \
	translator/target/programs.h \
	translator/target/state.h \
	translator/target/symbols.c \
	translator/target/target.c \
	translator/target/target.h \
	translator/target/text.c
