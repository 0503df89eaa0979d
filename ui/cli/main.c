#include "ui/cli/catalogue.h"
#include "ui/cli/output.h"
#include "ui/cli/progress.h"
#include "ui/cli/signals.h"
#include "ui/report/text.h"
#include "ui/screens/screen.h"

#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/* Otherwise a file could be opened in the place of a closed one, and get its messages. */
static void hold_standard_descriptors(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        (void)close(descriptor);
}

int main(int count, char **words)
{
    /* Only the character set follows the locale: numbers always have a decimal point. A locale
     * that is not installed, as ssh often passes on, is nearly always one of UTF-8. */
    if (!setlocale(LC_CTYPE, ""))
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    hold_standard_descriptors();
    ui_signals_catch();

    tailor_error err = {""};
    tailor_status status = ui_run((const char *const *)words + (count > 0), &err);
    ui_screen_close();
    ui_progress_clear();
    if (status == TAILOR_OK || status == TAILOR_DONE)
        status = ui_outputs_commit(&err);
    if (status == TAILOR_OK)
        return EXIT_SUCCESS;

    ui_outputs_discard();
    g_autofree char *message = ui_with_flags(err.message);
    if (*message)
        ui_note("tailor: %s", message);
    return status == TAILOR_ERR_DESIGN ? EXIT_USAGE : EXIT_FAILURE;
}
