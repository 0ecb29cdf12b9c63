# The portable files build into the module, into both programs and, sanitised, into the unit tests.
portable_sources = \
	runtime/portable/account.c \
	runtime/portable/block_stack.c \
	runtime/portable/cpu_profile.c \
	runtime/portable/row_index.c \
	runtime/portable/context.c \
	runtime/portable/format.c \
	runtime/portable/histogram.c \
	runtime/portable/map.c \
	runtime/portable/map_sort.c \
	runtime/portable/regex.c \
	runtime/portable/ring.c \
	runtime/portable/shard.c \
	runtime/portable/stat.c \
	runtime/portable/string.c \
	runtime/portable/wide.c

libbase_a_SOURCES += $(portable_sources)
