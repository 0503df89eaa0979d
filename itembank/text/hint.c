#include "itembank/text/hint.h"

#include <glib.h>
#include <stdbool.h>

enum { LONGEST = 64 };

/* Edits that turn one text into the other, ignoring case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *from, size_t rows, const char *to, size_t columns)
{
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            bool differs = g_ascii_tolower(from[i - 1]) != g_ascii_tolower(to[j - 1]);
            size_t best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = MIN(best, edits[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

void tailor_hint_consider(tailor_hint *hint, const char *candidate)
{
    size_t given = strlen(hint->given);
    size_t length = strlen(candidate);
    if (given > LONGEST || length > LONGEST)
        return;
    size_t distance = edit_distance(hint->given, given, candidate, length);
    if (distance <= MAX(given, length) / 3 && (!hint->best || distance < hint->distance)) {
        hint->best = candidate;
        hint->distance = distance;
    }
}
