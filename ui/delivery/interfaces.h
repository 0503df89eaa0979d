/* The three ways to sit a test. Each takes an open sitting to its end, or until the examinee
 * leaves. */
#ifndef UI_DELIVERY_INTERFACES_H
#define UI_DELIVERY_INTERFACES_H

#include "itembank/exam/sitting.h"

tailor_status ui_sit_screen(tailor_sitting *sitting, bool show_estimate, tailor_error *err);
tailor_status ui_sit_plain(tailor_sitting *sitting, bool show_estimate, tailor_error *err);
tailor_status ui_sit_json(tailor_sitting *sitting, bool show_estimate, tailor_error *err);

#endif
