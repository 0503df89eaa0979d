/* gettext picks a catalogue by the locale, but a server seldom has its examinees' locales. So each
 * language is a text domain of its own, under the one locale that every system has. */
#include "ui/screens/language.h"

#include "ui/screens/folders.h"
#include "ui/screens/screen.h"

#include <locale.h>

static const char *const LANGUAGES[] = {"en", "es", "zh", NULL};

static const char *preferred_language(void)
{
    for (const char *const *name = g_get_language_names(); *name; name++)
        for (const char *const *known = LANGUAGES; *known; known++)
            if (strcmp(*name, *known) == 0)
                return *known;
    return "en";
}

/* A program in its build folder has its catalogues beside it. */
static char *catalogue_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : "/");
    g_autofree char *built = g_build_filename(home, "ui/screens/translations", NULL);
    return g_strdup(g_file_test(built, G_FILE_TEST_IS_DIR) ? built : TAILOR_TRANSLATIONS);
}

void ui_language_choose(const tailor_settings *settings)
{
    static const char *preferred;
    if (!preferred)
        preferred = preferred_language();
    /* It would send gettext to the folders of other locales. */
    g_unsetenv("LANGUAGE");
    const char *stated = tailor_settings_text(settings, "language");
    const char *language = g_strv_contains(LANGUAGES, stated) ? stated : preferred;
    (void)setlocale(LC_MESSAGES, "C");
    if (strcmp(language, "en") == 0)
        return;
    g_autofree char *folder = catalogue_folder();
    /* Newer glibc translates nothing under a name that starts with "C.". With the code for an
     * unknown territory, which is dropped in the search, the same locale loads and translates. */
    (void)setlocale(LC_MESSAGES, "C_ZZ.UTF-8");
    bindtextdomain(language, folder);
    bind_textdomain_codeset(language, "UTF-8");
    textdomain(language);
    /* English is better than question marks. */
    if (!ui_screen_can_show(_("Help")))
        (void)setlocale(LC_MESSAGES, "C");
}
