// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/call_frames.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    X86_64_STACK_POINTER = 7,
    ARM64_STACK_POINTER = 31,
};

/* libdw gives a description's range only as bytes. Compilers write them in this one form. */
static bool has_usual_addresses(const Dwarf_CIE *common)
{
    const char *encoding = strchr(common->augmentation, 'R');
    return encoding && !strpbrk(encoding, "LP") && common->augmentation_data_size &&
           common->augmentation_data[common->augmentation_data_size - 1] ==
               (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

static void add_ranges(struct call_frames *frames, Elf_Data *data, uint64_t section_address)
{
    const unsigned char *identity = (const unsigned char *)elf_getident(frames->elf, NULL);
    Dwarf_CFI_Entry entry, common;
    Dwarf_Off next, unused;
    for (Dwarf_Off at = 0; dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0; at = next) {
        int32_t fields[2];
        if (dwarf_cfi_cie_p(&entry) || (size_t)(entry.fde.end - entry.fde.start) < sizeof(fields) ||
            dwarf_next_cfi(identity, data, true, entry.fde.CIE_pointer, &unused, &common) != 0 ||
            !dwarf_cfi_cie_p(&common) || !has_usual_addresses(&common.cie))
            continue;
        memcpy(fields, entry.fde.start, sizeof(fields));
        const uint64_t start = section_address + (uint64_t)(entry.fde.start - (const uint8_t *)data->d_buf) +
                               (uint64_t)fields[0];
        if (fields[1] > 0)
            VEC_PUSH(&frames->ranges,
                     {start, start + (uint64_t)fields[1], strchr(common.cie.augmentation, 'L') != NULL});
    }
}

static int compare_ranges(const void *first, const void *second)
{
    const struct code_range *a = first, *b = second;
    return a->start < b->start ? -1 : a->start > b->start;
}

void call_frames_open(const struct program_image *image, struct call_frames *frames)
{
    *frames = (struct call_frames){image, .fd = open(image->source, O_RDONLY | O_CLOEXEC)};
    frames->elf = elf_begin(frames->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    frames->information = dwarf_getcfi_elf(frames->elf);
    GElf_Shdr header;
    Elf_Scn *section = image->frames_section ? elf_getscn(frames->elf, image->frames_section) : NULL;
    Elf_Data *data = elf_getdata(section, NULL);
    if (data && data->d_buf && gelf_getshdr(section, &header))
        add_ranges(frames, data, header.sh_addr);
    if (frames->ranges.count)
        qsort(frames->ranges.items, frames->ranges.count, sizeof(*frames->ranges.items), compare_ranges);
}

void call_frames_close(struct call_frames *frames)
{
    VEC_FREE(&frames->ranges);
    dwarf_cfi_end(frames->information);
    elf_end(frames->elf);
    if (frames->fd >= 0)
        close(frames->fd);
}

static int compare_with_range(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct code_range *range = item;
    return address < range->start ? -1 : address >= range->end;
}

const struct code_range *call_frames_range(const struct call_frames *frames, uint64_t address)
{
    return frames->ranges.count ? bsearch(&address, frames->ranges.items, frames->ranges.count,
                                          sizeof(*frames->ranges.items), compare_with_range)
                                : NULL;
}

bool call_frames_has_frame(const struct call_frames *frames, uint64_t address)
{
    const bool is_arm64 = program_image_is_arm64(frames->image);
    AUTO_FREE Dwarf_Frame *frame = NULL;
    Dwarf_Op *rule;
    size_t count;
    if (dwarf_cfi_addrframe(frames->information, address, &frame) != 0 ||
        dwarf_frame_cfa(frame, &rule, &count) != 0 || !count)
        return false;
    return count > 1 || rule->atom != DW_OP_bregx ||
           rule->number != (is_arm64 ? ARM64_STACK_POINTER : X86_64_STACK_POINTER) ||
           rule->number2 != (is_arm64 ? 0 : sizeof(uint64_t));
}
