/* How library calls report failure and progress. */
#ifndef TAILOR_ERROR_H
#define TAILOR_ERROR_H

#include "tailor/version.h"

#include <stdbool.h>

/* Every public header puts its declarations between these, so that C++ can link to them. */
#ifdef __cplusplus
#define TAILOR_BEGIN_DECLS extern "C" {
#define TAILOR_END_DECLS }
#else
#define TAILOR_BEGIN_DECLS
#define TAILOR_END_DECLS
#endif

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_OK,
    TAILOR_DONE,       /* not a failure: the test or the stream has ended */
    TAILOR_ERR_DATA,   /* bad items or answers */
    TAILOR_ERR_DESIGN, /* a bad or contradictory option */
    TAILOR_ERR_MEMORY,
    TAILOR_ERR_IO,
    TAILOR_ERR_CANCELLED,
} tailor_status;

/* The message gives the place, the cause and the remedy, and may quote users' text. An option in
 * a remedy stands between backticks, as `missing` or `coding = 1`, so that each way in can respell
 * it as its users write it. */
typedef struct {
    char message[1024];
} tailor_error;

/* Writes the message into err, which may be NULL. */
__attribute__((format(printf, 2, 3))) void tailor_error_set(tailor_error *err, const char *format,
                                                            ...);
/* Puts the place, followed by ": ", in front of the message already in err. */
__attribute__((format(printf, 2, 3))) void tailor_error_locate(tailor_error *err,
                                                               const char *format, ...);

/* Sets the message and evaluates to status. A macro, so that analyzers see the value. */
#define tailor_fail(err, status, ...) (tailor_error_set(err, __VA_ARGS__), (tailor_status)(status))
#define tailor_out_of_memory(err) tailor_fail(err, TAILOR_ERR_MEMORY, "out of memory")

/* Long jobs call report from one thread at a time, with a fraction from 0 to 1.
 * When it returns false the job ends with TAILOR_ERR_CANCELLED. */
typedef struct {
    bool (*report)(void *context, const char *stage, double fraction);
    void *context;
} tailor_progress;

/* Returns whether to go on. progress may be NULL. */
bool tailor_progress_report(const tailor_progress *progress, const char *stage, double fraction);

TAILOR_END_DECLS

#endif
