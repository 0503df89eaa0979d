/* Run by the build, and not installed: tailor-manual markdown|man|bash|zsh [FILE] */
#include "ui/manual/manual.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*write)(void);
} DOCUMENTS[] = {
    {"markdown", manual_write_markdown},
    {"man", manual_write_man},
    {"bash", manual_write_bash},
    {"zsh", manual_write_zsh},
};

int main(int count, char **words)
{
    for (size_t i = 0; count > 1 && i < G_N_ELEMENTS(DOCUMENTS); i++) {
        if (strcmp(words[1], DOCUMENTS[i].name) != 0)
            continue;
        if (count > 2 && !freopen(words[2], "w", stdout)) {
            perror(words[2]);
            return EXIT_FAILURE;
        }
        DOCUMENTS[i].write();
        return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    (void)fputs("Usage: tailor-manual markdown|man|bash|zsh [FILE]\n", stderr);
    return EXIT_FAILURE;
}
