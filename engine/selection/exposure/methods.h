/* The table of exposure methods: a row gives the file that defines tailor_exposure_NAME, and the
 * word for the option "exposure". The order matters only to the help. */
#ifndef TAILOR_SELECTION_EXPOSURE_METHODS_H
#define TAILOR_SELECTION_EXPOSURE_METHODS_H

#define TAILOR_EXPOSURE_METHODS(ROW)                                                               \
    ROW(none, "none")                                                                              \
    ROW(randomesque, "randomesque")                                                                \
    ROW(progressive, "progressive")                                                                \
    ROW(stratified, "stratified")                                                                  \
    ROW(sympson_hetter, "sympson-hetter")                                                          \
    ROW(eligibility, "eligibility")

#define TAILOR_EXPOSURE_WORD(name, word) "|" word
/* As a choice's placeholder. */
#define TAILOR_EXPOSURE_WORDS (&(TAILOR_EXPOSURE_METHODS(TAILOR_EXPOSURE_WORD))[1])

#endif
