/* Questions as a bank file holds them: parameters, labels, wording and key. */
#ifndef TAILOR_QUESTIONS_H
#define TAILOR_QUESTIONS_H

#include "tailor/bank.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_OPTIONS = 26 };

/* What a file said of a question that its fields cannot show. An update of a stored question must
 * tell "no" and "none" from silence. */
enum {
    TAILOR_SAID_PILOT = 1 << 0,
    TAILOR_SAID_NOT_PILOT = 1 << 1,
    TAILOR_SAID_NOT_REVERSED = 1 << 2,
    TAILOR_SAID_PASSAGE = 1 << 3,  /* the file has the column, even if the cell is blank */
    TAILOR_SAID_ENEMIES = 1 << 4,  /* likewise */
    TAILOR_SAID_CATEGORY = 1 << 5, /* the area is only a Moodle category */
    TAILOR_SAID_KIND = 1 << 6,
    TAILOR_SAID_NO_ID = 1 << 7, /* the id is only its place in the file */
};

/* Every question in a set is an achievement item or a rating: one that does not say takes the kind
 * that its wording, or else its model, suggests. */
typedef tailor_item_kind tailor_question_kind;

/* Whether each examinee gets their own order of the options. */
typedef enum { TAILOR_SHUFFLE_UNSTATED, TAILOR_SHUFFLE_YES, TAILOR_SHUFFLE_NO } tailor_shuffle;

/* How files of answers code an item: its categories count up from the lowest code. */
typedef struct {
    bool known;
    int lowest;
} tailor_item_coding;

/* An author's rating of difficulty counts from 1, and is never a parameter. */
enum { TAILOR_HARDEST_RATING = 10 };

/* How a typed answer is compared. Where this is stated, the first alternative that fits decides,
 * one that starts with ! is wrong, and * stands for any text; \! and \* are those signs. */
typedef enum {
    TAILOR_MATCH_UNSTATED, /* as by value, but every alternative is right and literal */
    TAILOR_MATCH_VALUE,    /* numbers by their value, and other text in any letter case */
    TAILOR_MATCH_TEXT,     /* as text in any letter case: 6/8 is not 3/4 */
    TAILOR_MATCH_CASE,     /* as text in the same letter case */
} tailor_match;

/* The parts of a question's wording, each of which is plain text or Markdown. */
enum {
    TAILOR_PART_TEXT = 1 << 0,
    TAILOR_PART_OPTIONS = 1 << 1,
    TAILOR_PART_PASSAGE = 1 << 2,
    TAILOR_PART_EXPLANATION = 1 << 3,
    TAILOR_PART_FEEDBACK = 1 << 4,
};

/* A question is one of:
 *   multiple choice  options and a key
 *   choose all       options, and the right ones' letters in accepted: "[A,C]"
 *   rating scale     no key, and an option per category (or none, if only parameters are known)
 *   typed answer     accepted, and no options
 * Each text but the id may be NULL. */
typedef struct {
    tailor_labels labels;
    const char *text;
    const char *const *options;
    int option_count;
    int key;              /* the right option, from 1; 0 if there is none */
    const char *accepted; /* alternatives separated by bars: "colour|color", "3.14 +- 0.005" */
    bool reversed;        /* the first rating is the highest category */
    bool pilot;           /* never scored, so it needs no parameters: then its slopes are all 0 */
    tailor_item item;     /* as published: the scale constant is not applied */
    unsigned said;        /* TAILOR_SAID_ flags */
    tailor_question_kind kind;
    tailor_shuffle shuffle;
    tailor_item_coding coding; /* as in the answers that it was calibrated from */
    int difficulty_rating;     /* 0 if there is none; words run from 1, very easy, to 5 */
    tailor_match match;
    const char *passage_text;
    const char *explanation;     /* of the right answer */
    const char *const *feedback; /* for each option, or each alternative of accepted; may be NULL */
    int feedback_count;          /* at most TAILOR_MAX_OPTIONS */
    unsigned markdown;           /* TAILOR_PART_ flags */
} tailor_question;

/* "achievement" or "rating". */
const char *tailor_question_kind_name(tailor_question_kind kind);

/* What is read before the question: its passage_text, or a passage label that is itself a sentence
 * or more. NULL if there is neither. */
const char *tailor_question_passage_text(const tailor_question *question);

bool tailor_question_has_parameters(const tailor_question *question);
/* The category earned by choosing this option (from 1, in the bank's order) or, where the question
 * has accepted answers, by typing this text. -1 if there is no such option. */
int tailor_question_score(const tailor_question *question, int option, const char *typed);

/* An ordered set with unique ids. It owns its questions and their texts. */
typedef struct tailor_questions tailor_questions;

tailor_questions *tailor_questions_new(int dimensions);
void tailor_questions_free(tailor_questions *questions);
/* Validates and copies. A NULL id means the position, counted from 1. */
tailor_status tailor_questions_add(tailor_questions *questions, const tailor_question *question,
                                   tailor_error *err);

size_t tailor_questions_count(const tailor_questions *questions);
int tailor_questions_dimensions(const tailor_questions *questions);
/* Valid until the next tailor_questions_add. */
const tailor_question *tailor_questions_at(const tailor_questions *questions, size_t index);
/* The index, or TAILOR_NO_ITEM. */
tailor_item_id tailor_questions_find(const tailor_questions *questions, const char *id);

/* Correlations between the traits as a value of the design option prior-correlation, or NULL. */
const char *tailor_questions_correlation(const tailor_questions *questions);
void tailor_questions_set_correlation(tailor_questions *questions, const char *correlation);

/* What a bank says of the scale that its parameters are on. */
typedef struct {
    double scale;     /* the constant D; 0 if the bank does not say */
    double mean, sd;  /* of its population; sd is 0 if the bank does not say */
    bool needs_scale; /* its program leaves D out of the file, and often uses another than 1 */
} tailor_metric;

tailor_metric tailor_questions_metric(const tailor_questions *questions);
void tailor_questions_set_metric(tailor_questions *questions, tailor_metric metric);
/* Sets a *scale of 0 to the bank's own constant, if it has one. Refuses any other than its own,
 * and 0 if the bank needs one named. */
tailor_status tailor_questions_settle_scale(const tailor_questions *questions, double *scale,
                                            tailor_error *err);

/* The bank of the questions that are not pilots, in order, under the scale constant as
 * tailor_questions_settle_scale gives it: pass 0 for the bank's own, or else 1. */
tailor_status tailor_questions_to_bank(const tailor_questions *questions, double scale,
                                       tailor_bank **out, tailor_error *err);
size_t tailor_questions_bank_size(const tailor_questions *questions);
/* From an item of that bank to the index of its question, and back: TAILOR_NO_ITEM for a pilot. */
size_t tailor_questions_index_of(const tailor_questions *questions, tailor_item_id item);
tailor_item_id tailor_questions_item_of(const tailor_questions *questions, size_t index);

TAILOR_END_DECLS

#endif
