/* Finds ids that come twice in a stream, at little cost while it is read. */
#ifndef TAILOR_TEXT_REPEATED_IDS_H
#define TAILOR_TEXT_REPEATED_IDS_H

#include <glib.h>
#include <stdbool.h>

/* Start from zeros, and free texts afterwards. */
typedef struct {
    GString *texts; /* the ids, each with its terminator */
    size_t count, last_length;
    bool unordered; /* ids that only rise cannot repeat */
} tailor_id_log;

/* Keeps only the first 16 MiB of ids, so that memory stays bounded. */
void tailor_id_log_add(tailor_id_log *log, const char *id);
/* How many ids repeat an earlier one. The first few are added to the list. */
size_t tailor_id_log_repeats(const tailor_id_log *log, GString *list);

#endif
