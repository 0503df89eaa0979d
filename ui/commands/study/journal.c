#include "ui/commands/study/journal.h"

#include <errno.h>
#include <glib.h>

#define SUFFIX ".fits"
enum { KEY_FIELD, CONVERGED_FIELD, FIRST_SUM, FIELDS = FIRST_SUM + TAILOR_RECOVERED * TAILOR_SUMS };

static char *key_of(const tailor_recovery_fit *fit)
{
    g_autofree char *fingerprint = tailor_recovery_fingerprint(fit->condition);
    return g_strdup_printf("%s/%s/%u", TAILOR_VERSION, fingerprint, fit->replication + 1);
}

static void read_line(GHashTable *wanted, const char *line)
{
    const char *last = strrchr(line, ' ');
    if (!last)
        return;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, line, last - line);
    g_auto(GStrv) fields = g_strsplit(line, " ", 0);
    if (!g_str_equal(checksum, last + 1) || g_strv_length(fields) != FIELDS + 1)
        return;
    tailor_recovery_fit *fit = g_hash_table_lookup(wanted, fields[KEY_FIELD]);
    if (!fit)
        return;
    fit->done = true;
    fit->converged = g_str_equal(fields[CONVERGED_FIELD], "1");
    for (int i = 0; i < FIELDS - FIRST_SUM; i++)
        fit->sums[i / TAILOR_SUMS][i % TAILOR_SUMS] = g_ascii_strtod(fields[FIRST_SUM + i], NULL);
}

static bool read_file(const char *folder, const char *name, GHashTable *wanted, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    for (gsize i = 0; i < length; i++)
        if (text[i] == '\n')
            text[i] = '\0';
    for (const char *line = text; line < text + length; line += strlen(line) + 1)
        read_line(wanted, line);
    return true;
}

static bool read_folder(const char *folder, GHashTable *wanted, GError **error)
{
    GDir *entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;
    bool readable = true;
    for (const char *name; readable && (name = g_dir_read_name(entries));)
        readable = !g_str_has_suffix(name, SUFFIX) || read_file(folder, name, wanted, error);
    g_dir_close(entries);
    return readable;
}

static tailor_status cannot_write(const ui_journal *journal, tailor_error *err)
{
    return tailor_fail(err, TAILOR_ERR_IO, "cannot write in the folder %s: %s", journal->folder,
                       g_strerror(errno));
}

tailor_status ui_journal_open(ui_journal *journal, const char *folder,
                              const tailor_recovery_plan *plan, tailor_recovery_fit *fits,
                              size_t count, tailor_error *err)
{
    g_autofree char *path =
        g_strdup_printf("%s/%zu-of-%zu" SUFFIX, folder, plan->shard + 1, plan->shards);
    *journal = (ui_journal){.folder = folder};
    if (g_mkdir_with_parents(folder, 0777) == 0)
        journal->file = fopen(path, "a");
    if (!journal->file)
        return cannot_write(journal, err);
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(wanted, key_of(&fits[i]), &fits[i]);
    g_autoptr(GError) error = NULL;
    if (!read_folder(folder, wanted, &error))
        return tailor_fail(err, TAILOR_ERR_IO, "%s", error->message);
    return TAILOR_OK;
}

tailor_status ui_journal_record(void *context, const tailor_recovery_fit *fit, tailor_error *err)
{
    const ui_journal *journal = context;
    g_autofree char *key = key_of(fit);
    g_autoptr(GString) line = g_string_new(key);
    g_string_append_printf(line, " %d", fit->converged);
    for (int i = 0; i < FIELDS - FIRST_SUM; i++)
        g_string_append_printf(line, " %.17g", fit->sums[i / TAILOR_SUMS][i % TAILOR_SUMS]);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, line->str, -1);
    /* The line end comes first, to close any line that was cut short. */
    if (fprintf(journal->file, "\n%s %s", line->str, checksum) < 0 || fflush(journal->file) != 0)
        return cannot_write(journal, err);
    return TAILOR_OK;
}

void ui_journal_close(ui_journal *journal)
{
    if (journal->file)
        (void)fclose(journal->file);
}
