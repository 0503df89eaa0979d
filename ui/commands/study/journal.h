/* A recovery study's finished fits, in a folder, so that it can resume or be shared out.
 *
 * Each shard appends to a file of its own, which needs no locks on a network file system. A line is
 * a condition's fingerprint, the replication, whether it converged, its sums, and a checksum of all
 * that. Lines of other conditions, and lines cut short by a crash, are passed over. */
#ifndef UI_COMMANDS_STUDY_JOURNAL_H
#define UI_COMMANDS_STUDY_JOURNAL_H

#include "sims/studies/recovery.h"

#include <stdio.h>

typedef struct {
    const char *folder;
    FILE *file;
} ui_journal;

/* Makes the folder if need be, and fills in the fits that any file there has. */
tailor_status ui_journal_open(ui_journal *journal, const char *folder,
                              const tailor_recovery_plan *plan, tailor_recovery_fit *fits,
                              size_t count, tailor_error *err);
/* For tailor_recovery_plan, with the journal as its context. */
tailor_status ui_journal_record(void *context, const tailor_recovery_fit *fit, tailor_error *err);
/* Safe on a zeroed journal. */
void ui_journal_close(ui_journal *journal);

#endif
