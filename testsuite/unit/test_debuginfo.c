// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every test runs twice: on this program's DWARF, and on the BTF that pahole makes of it. The compiler's own
 * sizeof and offsetof are the reference, and for the conventions, the two ABIs' documents.
 */
#include "base/process.h"
#include "base/tree.h"
#include "debuginfo/convention.h"
#include "debuginfo/debuginfo.h"
#include "fixtures/shapes/shapes.h"
#include "unit/unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct aligned_word {
    long word;
} __attribute__((aligned(16)));

struct aligned_large {
    long words[4];
} __attribute__((aligned(32)));

#define SPECIMEN __attribute__((used, noinline)) static

/* Each body differs, so that no two are merged. */
SPECIMEN int takes_record(struct shapes_record *record, enum shapes_colour colour)
{
    return record->tiny + colour;
}

SPECIMEN long takes_values(struct shapes_packed packed, struct shapes_triple triple, struct shapes_pair pair,
                           int last)
{
    return packed.value + triple.first + pair.first + last;
}

SPECIMEN long takes_wide(int first, __int128 wide, int last)
{
    return first + (long)wide + last;
}

SPECIMEN long takes_aligned(int first, struct aligned_word aligned, int last)
{
    return first + aligned.word - last;
}

SPECIMEN long takes_aligned_large(struct shapes_triple first, struct aligned_large aligned, int last)
{
    return first.first * aligned.words[1] - last;
}

SPECIMEN struct shapes_triple gives_triple(int first)
{
    return (struct shapes_triple){first, 2, 3};
}

static struct arena arena;
static struct target target = {.arch = "x86_64", .release = "test"};
static struct debuginfo *info;

static const struct ctype *find(enum name_space space, const char *name)
{
    const struct ctype *type = debuginfo_find(info, NULL, space, name).type;
    assert_non_null(type);
    return type;
}

static struct cmember member_of_record(const char *name)
{
    struct cmember member;
    assert_true(ctype_find_member(find(NAMES_OF_TYPES, "shapes_record"), name, &member));
    return member;
}

#define CHECK_MEMBER(name, is_signed_, spelling)                                                 \
    do {                                                                                         \
        struct cmember member = member_of_record(#name);                                         \
        assert_int_equal(member.bit_offset, 8 * offsetof(struct shapes_record, name));           \
        assert_int_equal(ctype_size(member.type), sizeof(((struct shapes_record *)NULL)->name)); \
        assert_int_equal(ctype_plain(member.type)->is_signed, is_signed_);                       \
        assert_string_equal(ctype_spelling(&arena, member.type), spelling);                      \
    } while (0)

static void members_have_their_place_width_and_sign(void **state)
{
    CHECK_MEMBER(tiny, true, "signed char");
    CHECK_MEMBER(byte, false, "unsigned char");
    CHECK_MEMBER(word, false, "unsigned int");
    CHECK_MEMBER(colour, true, "enum shapes_colour");
    CHECK_MEMBER(top, false, "short unsigned int");
    CHECK_MEMBER(corner, false, "shapes_point_t");
    CHECK_MEMBER(row, false, "int[3]");
    CHECK_MEMBER(text, false, "char const*");
    assert_int_equal(ctype_size(member_of_record("grid").type), sizeof(int[2][3]));
    assert_int_equal(ctype_size(member_of_record("trail").type), 0);
}

static void a_bit_field_is_where_its_bits_are(void **state)
{
    struct shapes_record record;
    memset(&record, 0, sizeof(record));
    record.middle = -1;
    struct cmember middle = member_of_record("middle");
    for (size_t bit = 0; bit < 8 * sizeof(record); bit++)
        assert_int_equal(((const unsigned char *)&record)[bit / 8] >> bit % 8 & 1,
                         bit >= middle.bit_offset && bit < middle.bit_offset + middle.bit_size);
}

static void types_are_found_as_c_spells_them(void **state)
{
    assert_int_equal(ctype_size(find(NAMES_OF_TYPES, "struct shapes_packed")), sizeof(struct shapes_packed));
    assert_true(ctype_same(find(NAMES_OF_TYPES, "shapes_point_t"), find(NAMES_OF_TYPES, "shapes_point")));
    assert_false(ctype_same(find(NAMES_OF_TYPES, "shapes_pair"), find(NAMES_OF_TYPES, "shapes_point")));
    assert_string_equal(ctype_spelling(&arena, find(NAMES_OF_TYPES, "unsigned long *")),
                        "long unsigned int*");
    assert_null(debuginfo_find(info, NULL, NAMES_OF_TYPES, "union shapes_pair").type);
    assert_null(debuginfo_find(info, NULL, NAMES_OF_TYPES, "takes_record").type);
    assert_int_equal(debuginfo_find(info, NULL, NAMES_OF_ENUMERATORS, "SHAPES_RED").value, SHAPES_RED);
}

static void describe(struct strbuf *out, const struct formula *formula)
{
    if (formula->kind == FORMULA_OPERATION) {
        describe(out, formula->left);
        strbuf_puts(out, formula->text);
        describe(out, formula->right);
    } else {
        strbuf_printf(out, "%s%ld", formula->kind == FORMULA_REGISTER ? "r" : "", (long)formula->number);
    }
}

/* Each parameter's pieces, with DWARF's numbers for registers and "*" before an address. */
static const char *places(const char *arch, const char *function)
{
    cvariable_vec parameters = {0};
    convention_parameters(&arena, convention_of(arch), find(NAMES_OF_FUNCTIONS, function), &parameters);
    AUTO_STRBUF struct strbuf text = {0};
    VEC_EACH(parameter, &parameters) {
        strbuf_printf(&text, "%s%s:", text.length ? " " : "", parameter->name);
        VEC_EACH(piece, &parameter->location.pieces) {
            strbuf_puts(&text, piece->kind == PIECE_MEMORY ? "*" : "");
            describe(&text, piece->formula);
        }
    }
    return arena_strdup(&arena, strbuf_text(&text));
}

static void x86_64_places_arguments(void **state)
{
    assert_string_equal(places("x86_64", "takes_values"), "packed:*r7+8 triple:*r7+8+8 pair:r5r4 last:r1");
    assert_string_equal(places("x86_64", "takes_wide"), "first:r5 wide:r4r1 last:r2");
    assert_string_equal(places("x86_64", "gives_triple"), "first:r4");
}

static void arm64_places_arguments(void **state)
{
    assert_string_equal(places("arm64", "takes_values"), "packed:r0 triple:*r1 pair:r2r3 last:r4");
    assert_string_equal(places("arm64", "takes_wide"), "first:r0 wide:r2r3 last:r4");
    assert_string_equal(places("arm64", "gives_triple"), "first:r0");
}

static void what_an_alignment_could_move_is_refused(void **state)
{
    assert_string_equal(places("x86_64", "takes_aligned"), "first:r5 aligned: last:");
    assert_string_equal(places("arm64", "takes_aligned"), "first:r0 aligned: last:");
    assert_string_equal(places("x86_64", "takes_aligned_large"), "first:*r7+8 aligned: last:r5");
}

static int use_btf(void **state)
{
    const char *program = arena_printf(&arena, "/proc/%d/exe", getpid());
    target.root = ".";
    info = debuginfo_create(&arena, &target, false);
    return error_report(folder_create("sys/kernel/btf")) ||
           error_report(process_run(&(struct process_spec){
               .argv = ARGV("pahole", "--btf_encode_detached", "sys/kernel/btf/vmlinux", program)}));
}

static int use_dwarf(void **state)
{
    AUTO_FREE char *here = getcwd(NULL, 0);
    target.root = "/dev/null";
    target.build_tree = ".";
    info = debuginfo_create(&arena, &target, true);
    return setenv("XDG_CACHE_HOME", here, 1) || symlink("/proc/self/exe", "vmlinux");
}

static int finish(void **state)
{
    int status = error_report(debuginfo_take_failure(info));
    debuginfo_destroy(info);
    arena_free(&arena);
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_have_their_place_width_and_sign),
        cmocka_unit_test(a_bit_field_is_where_its_bits_are),
        cmocka_unit_test(types_are_found_as_c_spells_them),
        cmocka_unit_test(x86_64_places_arguments),
        cmocka_unit_test(arm64_places_arguments),
        cmocka_unit_test(what_an_alignment_could_move_is_refused),
    };
    return cmocka_run_group_tests_name("BTF", tests, use_btf, finish) |
           cmocka_run_group_tests_name("DWARF", tests, use_dwarf, finish);
}
