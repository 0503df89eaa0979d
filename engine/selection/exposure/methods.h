/* The table of exposure methods. A row gives the file that defines tailor_exposure_NAME, and its
 * word and help under the option "exposure". The order matters only to the help. */
#ifndef TAILOR_SELECTION_EXPOSURE_METHODS_H
#define TAILOR_SELECTION_EXPOSURE_METHODS_H

#define TAILOR_EXPOSURE_METHODS(ROW)                                                               \
    ROW(none, "none", "gives the best item")                                                       \
    ROW(randomesque, "randomesque", "draws from the best few")                                     \
    ROW(progressive, "progressive", "blends in chance, under a cap")                               \
    ROW(stratified, "stratified", "saves steep items for last")                                    \
    ROW(sympson_hetter, "sympson-hetter", "holds a cap by fixed gates")                            \
    ROW(eligibility, "eligibility", "holds a cap for whoever comes")

/* The option's placeholder and help, each without its first separator. */
#define TAILOR_EXPOSURE_WORD(name, word, help) "|" word
#define TAILOR_EXPOSURE_WORDS (&(TAILOR_EXPOSURE_METHODS(TAILOR_EXPOSURE_WORD))[1])
#define TAILOR_EXPOSURE_PHRASE(name, word, help) "; " word " " help
#define TAILOR_EXPOSURE_HELP (&(TAILOR_EXPOSURE_METHODS(TAILOR_EXPOSURE_PHRASE))[2])

#endif
