/* Sections: the design option `sections` names a column, and the items that share a value in it
 * make a test of their own. A section's design is the whole design under that section's own
 * options, with `section` set to its name. Names match in any letter case. */
#ifndef TAILOR_BANKS_SECTIONS_H
#define TAILOR_BANKS_SECTIONS_H

#include "itembank/questions/questions.h"
#include "tailor/settings.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_settings, tailor_settings_free)

/* The item's attribute of this name, or NULL if it lacks it. Free with g_free. */
char *tailor_item_attribute(const tailor_labels *labels, const char *name);
/* Whether the item is in the section that the settings name. Every item is, if they name none. */
bool tailor_section_has(const tailor_settings *settings, const tailor_labels *labels);

/* The sections of these items (tailor_labels), in the order in which they are given: none without
 * `sections`, and only one with `section`. Fails if an item has none, or if the design names one
 * that is not there. */
tailor_status tailor_sections_among(const GArray *labels, const tailor_settings *settings,
                                    GStrv *out, tailor_error *err);
/* The design of one of those. Lists of items lose the ones from other sections. */
tailor_status tailor_section_settings_among(const GArray *labels, const tailor_settings *settings,
                                            const char *name, tailor_settings **out,
                                            tailor_error *err);

/* The same two for questions. */
tailor_status tailor_sections_of(const tailor_questions *questions, const tailor_settings *settings,
                                 GStrv *out, tailor_error *err);
tailor_status tailor_section_settings(const tailor_questions *questions,
                                      const tailor_settings *settings, const char *name,
                                      tailor_settings **out, tailor_error *err);
/* The questions of the section whose design this is. */
tailor_status tailor_section_questions(const tailor_questions *questions,
                                       const tailor_settings *section, tailor_questions **out,
                                       tailor_error *err);
/* Where a section's design has changed from before to after, as by tuning, makes the new values
 * that section's own in the whole design. */
tailor_status tailor_section_adopt(tailor_settings *whole, const tailor_settings *before,
                                   const tailor_settings *after, tailor_error *err);

/* A design to lay over a whole one, in which this section's options are its own. Other settings are
 * only copied. */
tailor_settings *tailor_section_as_whole(const tailor_settings *section);

/* A questionnaire's areas are often scales of their own. Names them if this design would blend them
 * into one score, and otherwise gives NULL. Free with g_free. */
char *tailor_blended_areas(const tailor_questions *questions, const tailor_settings *settings);

/* The names in a design's list, such as section-order. */
GStrv tailor_option_names(const tailor_settings *settings, const char *option);
/* The list's own spelling of the name, or NULL. */
const char *tailor_names_find(char *const *names, const char *name);

#endif
