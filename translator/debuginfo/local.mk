libpmtap_a_SOURCES += \
	translator/debuginfo/btf.c \
	translator/debuginfo/btf_file.c \
	translator/debuginfo/btf_file.h \
	translator/debuginfo/type_source.h \
	translator/debuginfo/code.h \
	translator/debuginfo/convention.c \
	translator/debuginfo/convention.h \
	translator/debuginfo/ctype.c \
	translator/debuginfo/ctype.h \
	translator/debuginfo/debuginfo.c \
	translator/debuginfo/debuginfo.h \
	translator/debuginfo/dwarf_addresses.c \
	translator/debuginfo/dwarf_code.c \
	translator/debuginfo/dwarf_file.c \
	translator/debuginfo/dwarf_file.h \
	translator/debuginfo/dwarf_indexer.c \
	translator/debuginfo/dwarf_lines.c \
	translator/debuginfo/dwarf_locations.c \
	translator/debuginfo/dwarf_open.h \
	translator/debuginfo/dwarf_types.c \
	translator/debuginfo/dwarf_variables.c \
	translator/debuginfo/files.c \
	translator/debuginfo/files.h \
	translator/debuginfo/index.c \
	translator/debuginfo/index.h \
	translator/debuginfo/location.c \
	translator/debuginfo/location.h
