#include "itembank/text/repeated_ids.h"

#include "itembank/text/words.h"

#include <stdint.h>

enum { MOST_BYTES = 16 << 20 };

void tailor_id_log_add(tailor_id_log *log, const char *id)
{
    if (!log->texts)
        log->texts = g_string_new(NULL);
    GString *texts = log->texts;
    if (texts->len >= MOST_BYTES)
        return;
    size_t length = strlen(id) + 1;
    if (!log->unordered && length <= log->last_length)
        log->unordered =
            length < log->last_length || strcmp(id, texts->str + texts->len - length) <= 0;
    g_string_append_len(texts, id, (gssize)length);
    log->last_length = length;
    log->count++;
}

/* A table of offsets, sized once, spares GHashTable's growth and most of its memory. */
size_t tailor_id_log_repeats(const tailor_id_log *log, GString *list)
{
    if (!log->unordered)
        return 0;
    guint bits = g_bit_storage(2 * log->count);
    uint32_t mask = (UINT32_C(1) << bits) - 1;
    g_autofree uint32_t *slots = g_new0(uint32_t, (size_t)mask + 1); /* offset + 1 */
    const char *texts = log->texts->str;
    size_t repeats = 0;
    for (const char *id = texts; id < texts + log->texts->len; id += strlen(id) + 1) {
        uint32_t slot = g_str_hash(id) * UINT32_C(0x9E3779B1) >> (32 - bits);
        while (slots[slot] && strcmp(texts + slots[slot] - 1, id) != 0)
            slot = (slot + 1) & mask;
        if (!slots[slot])
            slots[slot] = (uint32_t)(id - texts) + 1;
        else if (repeats++ < 5)
            tailor_mention(list, id);
    }
    return repeats;
}
