/* What the readers of Moodle XML and GIFT share. */
#ifndef TAILOR_QUESTIONS_MOODLE_H
#define TAILOR_QUESTIONS_MOODLE_H

#include "itembank/text/source.h"

typedef enum {
    TAILOR_MOODLE_CHOICE,
    TAILOR_MOODLE_SHORT,
    TAILOR_MOODLE_NUMERIC
} tailor_moodle_kind;

typedef struct {
    char *text;
    double credit;    /* per cent */
    double tolerance; /* of a number */
} tailor_moodle_answer;

/* It owns its texts. */
typedef struct {
    size_t line;
    char *id, *area, *text;
    tailor_moodle_kind kind;
    bool shuffled;
    char *unsupported; /* what Tailor cannot give, or NULL */
    GArray *answers;   /* tailor_moodle_answer */
} tailor_moodle_question;

/* Appends an empty question in this Moodle category, such as "$course$/top/Algebra" or NULL. */
tailor_moodle_question *tailor_moodle_question_add(GPtrArray *questions, size_t line,
                                                   const char *category);
/* Records the first reason why the question cannot be given. */
void tailor_moodle_refuse(tailor_moodle_question *question, const char *reason);
/* The text for a terminal. A picture or the like makes the question unsupported. */
char *tailor_moodle_plain_text(tailor_moodle_question *question, const char *text, bool is_html);

tailor_status tailor_moodle_parse_xml(tailor_source *source, GPtrArray *questions,
                                      tailor_error *err);
tailor_status tailor_moodle_parse_gift(tailor_source *source, GPtrArray *questions,
                                       tailor_error *err);

#endif
