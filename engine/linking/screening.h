/* Which common items a link can trust, and how certain it is. */
#ifndef TAILOR_LINKING_SCREENING_H
#define TAILOR_LINKING_SCREENING_H

#include "tailor/linking.h"

/* pairs has an entry per common item of the result, which comes with shift_only set. This sets the
 * link, its errors and each item's verdict, and copies the pairs that it used to kept. */
tailor_status tailor_linking_screen(const tailor_item_pair *pairs,
                                    const tailor_linking_settings *settings,
                                    tailor_linking_result *result, tailor_item_pair *kept,
                                    tailor_error *err);

#endif
