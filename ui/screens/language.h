/* The language of what examinees read. Write their texts as _("..."), counted ones with ngettext,
 * and those in tables as N_("..."). All stay English until a language is chosen. */
#ifndef UI_SCREENS_LANGUAGE_H
#define UI_SCREENS_LANGUAGE_H

#include "tailor/settings.h"

#include <glib/gi18n.h>

/* The design's language or, if it leaves that open, the one that the environment asks for. */
void ui_language_choose(const tailor_settings *settings);

#endif
