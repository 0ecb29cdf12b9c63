# SPDX-License-Identifier: GPL-2.0-only
# Links a program statically, for a guest. programs.c runs it in a copy of the sources, and sets these:
#
#   CC        the compiler for the guest's architecture
#   VERSION   pmtap's
#   PROGRAM   the file to make
#   SOURCES   its C files

CPPFLAGS = -D_GNU_SOURCE -Itranslator -Iruntime -I. \
	-DPACKAGE_VERSION='"$(VERSION)"' -DPACKAGE_STRING='"pmtap $(VERSION)"'
CFLAGS = -std=gnu11 -O2 -pthread -ffunction-sections
LDFLAGS = -static -s -pthread -Wl,--gc-sections
LDLIBS = -lm

objects = $(SOURCES:.c=.o)

# Always linked, because no file's time tells that a source has left the list.
.PHONY: $(PROGRAM)
$(PROGRAM): $(objects)
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Each file gets its name only when it is whole, so a build that is killed leaves nothing that seems up to date.
%.o: %.c guests/programs.mk
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -MT $@ -MF $*.d.$$$$ -c -o $@.$$$$ $< && \
	    mv $*.d.$$$$ $*.d && mv $@.$$$$ $@

# html.c embeds these, which the compiler's own dependency lists do not tell.
results/html.o: $(wildcard results/page.*)

-include $(objects:.o=.d)
