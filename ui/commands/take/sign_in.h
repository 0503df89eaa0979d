/* Asking who is at the terminal. */
#ifndef UI_COMMANDS_TAKE_SIGN_IN_H
#define UI_COMMANDS_TAKE_SIGN_IN_H

#include "itembank/roster/roster.h"
#include "ui/screens/language.h"

#define UI_WRONG_PIN _("That id and PIN do not match. Try again, or ask for help.")

/* Each asks until somebody has given their PIN and confirmed their name, and sets *id, which the
 * caller frees. TAILOR_DONE if they leave instead. */
tailor_status ui_sign_in_screen(tailor_exam *exam, const char *title, char **id, tailor_error *err);
tailor_status ui_sign_in_plain(tailor_exam *exam, const char *title, char **id, tailor_error *err);

/* As tailor_exam_sign_in, from wherever this terminal is. */
tailor_status ui_check_pin(tailor_exam *exam, const char *id, const char *pin, tailor_enrollee *out,
                           tailor_error *err);
/* "Are you Ada Lovelace (7B)?" Free with g_free. */
char *ui_identity_question(const tailor_enrollee *person);

#endif
