// SPDX-License-Identifier: GPL-2.0-only
/* What probes need of a program's or a library's ELF file. Addresses are as it was linked. */
#pragma once

#include "target/arch.h"
#include "target/target.h"

/* Where a signal's handler returns to, in arm64's vDSO. Its symbol has no type. */
#define SIGNAL_RETURN_SYMBOL "__kernel_rt_sigreturn"

struct program_function {
    const char *symbol; /* without its version */
    const char *name;   /* demangled, and without the compiler's suffix */
    uint64_t address, size;
    bool is_indirect; /* an IFUNC: this code only chooses the function */
    bool is_global;
};

typedef VEC(uint64_t) address_vec;

/* A USDT probe. */
struct program_mark {
    const char *provider, *name, *arguments;
    uint64_t address, semaphore;
};

struct program_segment {
    uint64_t address, offset, size;
    bool is_code;
};

struct program_image {
    const struct arch *arch; /* NULL for one that pmtap lacks */
    const char *source;
    size_t size;
    uint64_t entry;           /* 0 in most libraries */
    uint64_t build_id_offset; /* 0 if it has none */
    /* On arm64, the calls to other files (a PLT). They have no tables for unwinding, and make no frame. */
    uint64_t stubs_address, stubs_size;
    size_t frames_section;               /* the number of .eh_frame, or 0 */
    uint64_t linkage_start, linkage_end; /* of all its PLTs, on either architecture */
    VEC(struct program_function) functions;
    VEC(struct program_mark) marks;
    VEC(struct program_segment) segments;
    bool is_executable; /* and not a library */
    bool has_symbol_table, has_debug_frame;
    bool is_32_bit, is_go;
};

MUST_CHECK struct error *program_image_read(struct arena *arena, const char *path,
                                            struct program_image *image);
/* A symbol's `name`. */
const char *program_source_name(struct arena *arena, const char *symbol);
/* Adds the functions that a separate debug file names. */
void program_image_add_symbols(struct arena *arena, const char *debug_file, struct program_image *image);
/* Puts the functions in order of address. Of several names for one, the last is to be shown: malloc, and not
 * __libc_malloc. */
void program_image_sort(struct program_image *image);
static inline bool program_image_is_stub(const struct program_image *image, uint64_t address)
{
    return address - image->stubs_address < image->stubs_size;
}
static inline bool program_image_is_linkage(const struct program_image *image, uint64_t address)
{
    return image->linkage_start <= address && address < image->linkage_end;
}
static inline bool program_image_is_arm64(const struct program_image *image)
{
    return image->arch == arch_named("arm64");
}
/* False if the file has no bytes for that address. */
bool program_image_offset(const struct program_image *image, uint64_t address, uint64_t *offset);
/* The other way. */
bool program_image_address(const struct program_image *image, uint64_t offset, uint64_t *address);
/* Gives zeros for those that cannot be read, and is then false. */
bool program_image_bytes(const struct program_image *image, uint64_t offset, void *bytes, size_t size);
