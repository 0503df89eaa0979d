/* Estimates drawn on their scale. */
#include "ui/commands/take/screens.h"

#include "ui/screens/wording.h"

#include <math.h>

enum { MOST_CELLS = 65 };

char *ui_gauge_text(const tailor_view *view, const tailor_settings *scale, tailor_scaled score,
                    int width)
{
    double start = tailor_scale_value(scale, tailor_settings_number(view->settings, "theta-min"));
    double end = tailor_scale_value(scale, tailor_settings_number(view->settings, "theta-max"));
    GString *gauge = g_string_new(NULL);
    g_string_printf(gauge, "%g ", start);
    g_autofree char *last = g_strdup_printf(" %g", end);
    int cells = MIN(MOST_CELLS, width - (int)gauge->len - (int)strlen(last));
    double step = (end - start) / MAX(1, cells - 1);
    for (int i = 0; i < cells; i++) {
        double value = start + i * step;
        if (i == lround((score.score - start) / step))
            g_string_append(gauge, ui_glyph("●", "O"));
        else if (value >= score.low && value <= score.high)
            g_string_append(gauge, ui_glyph("━", "="));
        else
            g_string_append(gauge, ui_glyph("·", "."));
    }
    g_string_append(gauge, last);
    return g_string_free(gauge, FALSE);
}

void ui_draw_trail(const tailor_view *view, ui_margins margins, int row, int height)
{
    g_autofree char *caption = ui_running_estimate(view);
    ui_screen_put(row, margins.left, margins.width, caption ? UI_ROLE_HEADING : UI_ROLE_MUTED,
                  caption ? caption : _("The estimate appears here after each answer."));
    size_t count = view->trail_length;
    for (size_t i = count - MIN(count, (size_t)height - 1); i < count; i++) {
        ui_role role = i + 1 == count ? UI_ROLE_ACCENT : UI_ROLE_MUTED;
        g_autofree char *label = g_strdup_printf("%3zu  ", i + 1);
        int used = ui_screen_put(++row, margins.left, margins.width, role, label);
        g_autofree char *gauge = ui_gauge_text(view, NULL, view->trail[i], margins.width - used);
        ui_screen_put(row, margins.left + used, margins.width - used, role, gauge);
    }
}
