/* Exposure state that examinees share. A gate is the probability that an item is open to an
 * examinee whose estimate lies in an ability band. Sympson-Hetter's gates are fixed in the design;
 * the eligibility and progressive methods move theirs as tests finish. tailor/room.h holds the cap
 * among tests that have not. The priced method keeps a weight on the criterion in each gate's
 * place, and moves it likewise. */
#ifndef TAILOR_EXPOSURE_H
#define TAILOR_EXPOSURE_H

#include "tailor/test.h"

TAILOR_BEGIN_DECLS

/* Plain data, so that a store can save it and fill it in again. Arrays of bands by items are
 * indexed [band * items + item]. */
typedef struct {
    size_t bands, items;
    uint64_t tests;  /* recorded so far */
    double *visits;  /* per band: tests that ended there */
    double *pending; /* per band: visits since the gates last moved */
    double *given;   /* bands by items: times given in those tests */
    double *opened;  /* bands by items: how many of them the item was open to, in expectation */
    float *gates;    /* bands by items */
    bool priced;     /* the gates are weights, and opened is their sum over the tests */
} tailor_exposure;

/* Whether the design's method holds exposure under max-exposure. */
bool tailor_design_has_cap(const tailor_design *design);
/* Whether it does so by prices, so that no gate shuts. */
bool tailor_design_sets_prices(const tailor_design *design);
/* Whether the design's tests depend on earlier tests. If not, no tailor_exposure is needed. */
bool tailor_design_shares_exposure(const tailor_design *design);
/* Whether the option "gates" has yet to be derived, by simulation, before a test can start. */
bool tailor_design_needs_gates(const tailor_design *design);
/* Whether the stopping rule changes which items are chosen, by the gates or by the progress. */
bool tailor_design_depends_on_length(const tailor_design *design);

/* Whether the method that the settings name or imply reads this option, such as "max-exposure". */
bool tailor_exposure_reads(const tailor_settings *settings, const char *option);
/* The methods that do, for a message: "randomesque or stratified". */
typedef struct {
    char text[160];
} tailor_method_words;
tailor_method_words tailor_exposure_readers(const char *option);

tailor_status tailor_exposure_new(const tailor_design *design, tailor_exposure **out,
                                  tailor_error *err);
void tailor_exposure_free(tailor_exposure *exposure);

/* Counts a finished test. */
void tailor_exposure_record(tailor_exposure *exposure, const tailor_test *test);
/* The same for a store that has only a test's record: counts a test that ended at this estimate,
 * and returns the band in which its items are to be added to given. */
size_t tailor_exposure_count_test(tailor_exposure *exposure, const tailor_design *design,
                                  double theta);
/* Counts an item that a test passed over, as its room had seen enough of it. */
void tailor_exposure_count_passed_over(tailor_exposure *exposure, size_t band, tailor_item_id item);

/* Counts that were kept under another bank or design. */
typedef struct {
    const tailor_exposure *counts;
    const tailor_item_id *position_of; /* per item: its place in counts, or TAILOR_NO_ITEM */
    bool same_bands, same_gates;       /* whether the designs agree on those two options */
} tailor_exposure_source;

/* Adds them to this design's counts. Update the gates afterwards. */
void tailor_exposure_carry(tailor_exposure *exposure, const tailor_design *design,
                           const tailor_exposure_source *source);

/* The first count of tests above this one at which the gates move. */
uint64_t tailor_exposure_next_update(uint64_t tests);
/* Moves the gates. Call it once tests has reached what tailor_exposure_next_update gave. */
void tailor_exposure_update(tailor_exposure *exposure, const tailor_design *design);

/* For simulators that count on several threads: moves part's counts into exposure. */
void tailor_exposure_merge(tailor_exposure *exposure, tailor_exposure *part);
/* A step of Sympson and Hetter's derivation: sets the gates that the counts suggest for this cap,
 * then multiplies the counts by keep, so that the first, poor rounds can be forgotten. */
void tailor_exposure_derive(tailor_exposure *exposure, const tailor_design *design, double cap,
                            double keep);
/* These gates as a value for the option "gates", to be freed. NULL when out of memory. */
char *tailor_design_write_gates(const tailor_design *design, const float *gates);

TAILOR_END_DECLS

#endif
