// SPDX-License-Identifier: GPL-2.0-only
#include "base/spelling.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_WORD = 127,
    MOST_EDITS = 3,
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. Any result over `limit` means "too far". */
static size_t edit_distance(const char *a, const char *b, size_t limit)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_WORD || b_length > LONGEST_WORD || a_length > b_length + limit ||
        b_length > a_length + limit)
        return limit + 1;

    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(row[j - 1], above[j]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            least = smaller(least, row[j]);
        }
        if (least > limit)
            return least;
    }
    return rows[a_length % 3][b_length];
}

struct speller speller_start(const char *word)
{
    return (struct speller){.word = word, .distance = smaller(strlen(word) / 3, MOST_EDITS)};
}

/* A slip that keeps the length, such as two letters swapped, is the likelier. */
static bool wins_tie(const struct speller *speller, const char *candidate)
{
    size_t length = strlen(speller->word);
    bool fits = strlen(candidate) == length, best_fits = strlen(speller->best) == length;
    return fits != best_fits ? fits : strcmp(candidate, speller->best) < 0;
}

void speller_consider(struct speller *speller, const char *candidate)
{
    /* Nothing is nearer than the same word in another case. */
    size_t distance = strcasecmp(speller->word, candidate) == 0
                          ? 0
                          : edit_distance(speller->word, candidate, speller->distance);
    if (distance > speller->distance || strcmp(speller->word, candidate) == 0)
        return;
    if (distance < speller->distance || !speller->best || wins_tie(speller, candidate)) {
        speller->best = candidate;
        speller->distance = distance;
    }
}
