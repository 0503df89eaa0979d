/* A test that only shows questions: each in turn, with or without parameters. */
#ifndef TAILOR_SESSION_PREVIEW_H
#define TAILOR_SESSION_PREVIEW_H

#include "itembank/questions/questions.h"
#include "tailor/settings.h"

/* Copies the questions with these ids or, without ids, all that have wording. The caller frees
 * *out, also after a failure. */
tailor_status tailor_preview_questions(const tailor_questions *bank, const GPtrArray *ids,
                                       tailor_questions **out, tailor_error *err);
/* Fills new settings, which give that many of them in order and look as the design's do. */
tailor_status tailor_preview_settings(const tailor_settings *design, size_t count,
                                      tailor_settings *settings, tailor_error *err);

#endif
