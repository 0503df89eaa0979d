/* The steps of a backup, which a restore shares. */
#ifndef TAILOR_EXAM_COPY_H
#define TAILOR_EXAM_COPY_H

#include "itembank/exam/database.h"

/* A private file that is being written, and gets its path only when it is whole. */
typedef struct {
    const char *path;
    int descriptor;
    char *temporary; /* NULL if it has no name meanwhile */
} exam_copy;

/* Writes and syncs the contents. Call exam_copy_end even after a failure. */
tailor_status exam_copy_write(tailor_exam *exam, const char *path, exam_copy *copy,
                              tailor_error *err);
/* Gives it its path, durably. Never replaces a file. */
tailor_status exam_copy_publish(const exam_copy *copy, tailor_error *err);
void exam_copy_end(exam_copy *copy);

#endif
