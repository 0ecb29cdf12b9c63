// SPDX-License-Identifier: GPL-2.0-only
/*
 * bpf_holder FUNCTION COMMAND
 * Attaches BPF's fentry and fexit to a function of vmlinux, runs the shell command, and prints how often they
 * ran.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int bpf(enum bpf_cmd command, union bpf_attr *attributes, const char *what)
{
    const long result = syscall(SYS_bpf, command, attributes, sizeof(*attributes));
    if (result < 0) {
        fprintf(stderr, "bpf_holder: cannot %s: %s\n", what, strerror(errno));
        exit(1);
    }
    return (int)result;
}

/* The bytes that follow a type: so many for itself, and so many for each member. */
static size_t extra_size(const struct btf_type *type)
{
    static const struct {
        size_t fixed, each;
    } sizes[32] = {
        [BTF_KIND_INT] = {4, 0},     [BTF_KIND_ARRAY] = {12, 0},   [BTF_KIND_STRUCT] = {0, 12},
        [BTF_KIND_UNION] = {0, 12},  [BTF_KIND_ENUM] = {0, 8},     [BTF_KIND_FUNC_PROTO] = {0, 8},
        [BTF_KIND_VAR] = {4, 0},     [BTF_KIND_DATASEC] = {0, 12}, [BTF_KIND_DECL_TAG] = {4, 0},
        [BTF_KIND_ENUM64] = {0, 12},
    };
    const unsigned kind = BTF_INFO_KIND(type->info);
    return sizes[kind].fixed + sizes[kind].each * BTF_INFO_VLEN(type->info);
}

/* 0 if there is no such function. */
static uint32_t btf_id_of(const char *function)
{
    static union {
        struct btf_header header;
        char bytes[16 << 20];
    } btf;
    const int fd = open("/sys/kernel/btf/vmlinux", O_RDONLY);
    size_t size = 0;
    for (ssize_t count; (count = read(fd, btf.bytes + size, sizeof(btf) - size)) > 0;)
        size += (size_t)count;
    const char *names = btf.bytes + btf.header.hdr_len + btf.header.str_off;
    const char *at = btf.bytes + btf.header.hdr_len + btf.header.type_off, *end = at + btf.header.type_len;
    for (uint32_t id = 1; at < end; id++) {
        const struct btf_type *type = (const void *)at;
        if (BTF_INFO_KIND(type->info) == BTF_KIND_FUNC && strcmp(names + type->name_off, function) == 0)
            return id;
        at += sizeof(*type) + extra_size(type);
    }
    return 0;
}

static void attach_counter(int map, enum bpf_attach_type type, uint32_t function, int offset)
{
    const struct bpf_insn code[] = {
        {BPF_LD | BPF_IMM | BPF_DW, .dst_reg = 1, .src_reg = BPF_PSEUDO_MAP_VALUE, .imm = map},
        {.imm = offset},
        {BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = 0, .imm = 1},
        {BPF_STX | BPF_XADD | BPF_DW, .dst_reg = 1, .src_reg = 0},
        {BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = 0, .imm = 0},
        {.code = BPF_JMP | BPF_EXIT},
    };
    static union bpf_attr load, link;
    load.prog_type = BPF_PROG_TYPE_TRACING;
    load.insn_cnt = sizeof(code) / sizeof(*code);
    load.insns = (uintptr_t)code;
    load.license = (uintptr_t) "GPL";
    load.expected_attach_type = type;
    load.attach_btf_id = function;
    link.raw_tracepoint.prog_fd = (uint32_t)bpf(BPF_PROG_LOAD, &load, "load");
    bpf(BPF_RAW_TRACEPOINT_OPEN, &link, "attach");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    static union bpf_attr create, lookup;
    uint64_t counts[2];
    create.map_type = BPF_MAP_TYPE_ARRAY;
    create.key_size = sizeof(uint32_t);
    create.value_size = sizeof(counts);
    create.max_entries = 1;
    const int map = bpf(BPF_MAP_CREATE, &create, "make a map");
    const uint32_t function = btf_id_of(argv[1]), key = 0;
    attach_counter(map, BPF_TRACE_FENTRY, function, 0);
    attach_counter(map, BPF_TRACE_FEXIT, function, sizeof(*counts));

    const int status = system(argv[2]); // NOLINT(cert-env33-c): the test gives the command
    lookup.map_fd = (uint32_t)map;
    lookup.key = (uintptr_t)&key;
    lookup.value = (uintptr_t)counts;
    bpf(BPF_MAP_LOOKUP_ELEM, &lookup, "read the map");
    fprintf(stderr, "BPF saw %ju entries and %ju returns\n", (uintmax_t)counts[0], (uintmax_t)counts[1]);
    return status != 0;
}
