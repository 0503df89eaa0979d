/* gettext picks a catalogue by the locale, but a server seldom has its examinees' locales. So each
 * language is a text domain of its own, under the one locale that every system has. */
#include "ui/screens/language.h"

#include "ui/screens/folders.h"
#include "ui/screens/screen.h"

#include <locale.h>

static const char *const LANGUAGES[] = {"en", "es", "zh", NULL};

static const char *language_of(const tailor_settings *settings)
{
    const char *stated = tailor_settings_text(settings, "language");
    if (g_strv_contains(LANGUAGES, stated))
        return stated;
    for (const char *const *name = g_get_language_names(); *name; name++)
        if (g_strv_contains(LANGUAGES, *name))
            return *name;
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
    g_autofree char *language = g_strdup(language_of(settings));
    (void)setlocale(LC_MESSAGES, "C");
    if (strcmp(language, "en") == 0)
        return;
    g_autofree char *folder = catalogue_folder();
    /* Where LANGUAGE is set, gettext looks only in the folders that it names. */
    g_autofree char *preference = g_strdup(g_getenv("LANGUAGE"));
    g_autofree char *with_ours = g_strconcat(preference ? preference : "", ":C.UTF-8", NULL);
    if (preference)
        g_setenv("LANGUAGE", with_ours, TRUE);
    (void)setlocale(LC_MESSAGES, "C.UTF-8");
    bindtextdomain(language, folder);
    bind_textdomain_codeset(language, "UTF-8");
    textdomain(language);
    /* English is better than question marks. */
    if (!ui_screen_can_show(_("Help")))
        (void)setlocale(LC_MESSAGES, "C");
}
