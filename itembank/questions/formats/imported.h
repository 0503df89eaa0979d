/* A question as another program's file has it. Each reader fills these, and imported.c checks them
 * and turns them into Tailor's. All wording is Markdown until then. */
#ifndef TAILOR_QUESTIONS_IMPORTED_H
#define TAILOR_QUESTIONS_IMPORTED_H

#include "itembank/banks/bank_reader.h"
#include "itembank/questions/formats/html.h"

typedef enum {
    TAILOR_IMPORTED_CHOICE,
    TAILOR_IMPORTED_SHORT,
    TAILOR_IMPORTED_NUMERIC
} tailor_imported_kind;

#define TAILOR_FULL_CREDIT 100.0

typedef struct {
    char *text; /* an option's Markdown, a number, or a pattern as tailor_match describes it */
    char *feedback;
    double credit;    /* per cent */
    double tolerance; /* of a number */
} tailor_imported_answer;

/* It owns its texts. */
typedef struct {
    size_t line;
    char *id;
    char *title;    /* a better id, unless another question has it too */
    char *category; /* a path, in which // is a slash; a GRefString */
    char *passage;  /* its text; a GRefString, like category */
    char *text, *explanation;
    tailor_imported_kind kind;
    bool shuffled, case_sensitive;
    bool multiple;    /* all options with any credit are to be chosen */
    bool keeps_order; /* even in a quiz that shuffles */
    bool lost_feedback;
    const char *withdrawn; /* why this is no question at all, or NULL */
    char *unsupported;     /* what Tailor cannot give, or NULL */
    GArray *answers;       /* tailor_imported_answer; the first that fits a typed answer marks it */
    bool numbered;         /* its id is only its place in the file */
} tailor_imported;

GPtrArray *tailor_imported_list_new(void);
/* Appends an empty question. category may be NULL. */
tailor_imported *tailor_imported_add(GPtrArray *questions, size_t line, const char *category);
/* Takes over the text. The answer is valid until the next is added. */
tailor_imported_answer *tailor_imported_add_answer(tailor_imported *question, char *text,
                                                   double credit);
void tailor_imported_add_range(tailor_imported *question, double low, double high, double credit);
/* A pattern that only this text fits. */
char *tailor_imported_literal(const char *text);
/* Records the first reason why the question cannot be given. */
void tailor_imported_refuse(tailor_imported *question, const char *reason);
/* Adds a paragraph to an explanation or an answer's feedback, and takes over both texts. If any of
 * it is unshowable, it is left out with a note, since the question stands without it. */
void tailor_imported_add_feedback(tailor_imported *question, char **into, char *markdown,
                                  char *unshowable);
/* The same for text that is still to be converted. */
void tailor_imported_read_feedback(tailor_imported *question, char **into, const char *text,
                                   tailor_markup markup);

tailor_status tailor_imported_hand_over(GPtrArray *questions, const char *file, const char *format,
                                        tailor_bank_reader *reader, tailor_error *err);

/* The readers. Those of text are told by the file's first lines. */
bool tailor_is_aiken(const char *text);
tailor_status tailor_read_aiken(tailor_source *source, GPtrArray *questions, tailor_error *err);
bool tailor_is_gift(const char *text);
tailor_status tailor_read_gift(tailor_source *source, GPtrArray *questions, tailor_error *err);
typedef struct {
    GPtrArray *questions;
    char *category; /* the last one met; the caller frees it */
} tailor_moodle_reading;
/* A tailor_xml_taker, whose context is a tailor_moodle_reading. */
bool tailor_take_moodle_question(void *context, const xmlNode *element);

void tailor_read_qti1(const xmlNode *root, GPtrArray *questions);
void tailor_read_qti2(const xmlNode *root, GPtrArray *questions);

#endif
