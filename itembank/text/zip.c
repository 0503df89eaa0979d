#include "itembank/text/zip.h"

#include "itembank/text/lazy.h"

#include <archive.h>
#include <archive_entry.h>

#define FUNCTIONS(X)                                                                               \
    X(archive_entry_pathname)                                                                      \
    X(archive_entry_size)                                                                          \
    X(archive_error_string)                                                                        \
    X(archive_read_data_block)                                                                     \
    X(archive_read_free)                                                                           \
    X(archive_read_new)                                                                            \
    X(archive_read_next_header)                                                                    \
    X(archive_read_open_memory)                                                                    \
    X(archive_read_support_format_zip_seekable)

static struct {
    FUNCTIONS(TAILOR_LAZY_MEMBER)
} lib;
static const char *const NAMES[] = {FUNCTIONS(TAILOR_LAZY_NAME) NULL};
static tailor_lazy_library libarchive = {"libarchive.so.13", NAMES, &lib, false};

struct tailor_zip {
    GBytes *bytes;
    GPtrArray *members;
    GHashTable *positions; /* by path in lower case; counted from 1 */
    struct archive *reader;
    struct archive_entry *entry;
    size_t position;   /* of entry; libarchive only moves forward */
    uint64_t unpacked; /* by all reads, so that naming one member many times gains nothing */
};

uint64_t tailor_unpacked_limit(size_t packed)
{
    return MAX(UINT64_C(64) << 20, 100 * (uint64_t)packed);
}

static tailor_status damaged(const tailor_zip *zip, tailor_error *err)
{
    const char *cause = lib.archive_error_string(zip->reader);
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "the zip archive is damaged, cut short or locked by a password (%s); save "
                       "or download it again",
                       cause ? cause : "it ends early");
}

static tailor_status check_size(const tailor_zip *zip, uint64_t more, tailor_error *err)
{
    uint64_t limit = tailor_unpacked_limit(g_bytes_get_size(zip->bytes));
    if (more > limit - zip->unpacked)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "it unpacks to more than %d MiB, the limit for a file of its size",
                           (int)(limit >> 20));
    return TAILOR_OK;
}

static tailor_status restart(tailor_zip *zip, tailor_error *err)
{
    lib.archive_read_free(zip->reader);
    zip->position = 0;
    zip->reader = lib.archive_read_new();
    if (!zip->reader)
        return tailor_out_of_memory(err);
    gsize size;
    const void *data = g_bytes_get_data(zip->bytes, &size);
    lib.archive_read_support_format_zip_seekable(zip->reader);
    return lib.archive_read_open_memory(zip->reader, data, size) == ARCHIVE_OK ? TAILOR_OK
                                                                               : damaged(zip, err);
}

static tailor_status advance(tailor_zip *zip, tailor_error *err)
{
    int result = lib.archive_read_next_header(zip->reader, &zip->entry);
    zip->position++;
    if (result == ARCHIVE_EOF)
        return TAILOR_DONE;
    /* The warning is for a path that the locale cannot spell. */
    return result == ARCHIVE_OK || result == ARCHIVE_WARN ? TAILOR_OK : damaged(zip, err);
}

static tailor_status list_members(tailor_zip *zip, tailor_error *err)
{
    tailor_status status = restart(zip, err);
    while (status == TAILOR_OK && (status = advance(zip, err)) == TAILOR_OK) {
        if (zip->position > TAILOR_MAX_ZIP_MEMBERS)
            return tailor_fail(err, TAILOR_ERR_DATA, "it holds more files than the limit of %d",
                               TAILOR_MAX_ZIP_MEMBERS);
        const char *path = lib.archive_entry_pathname(zip->entry);
        if (!path)
            continue;
        g_ptr_array_add(zip->members, g_strdup(path));
        g_hash_table_insert(zip->positions, g_ascii_strdown(path, -1),
                            g_memdup2(&zip->position, sizeof zip->position));
    }
    g_ptr_array_add(zip->members, NULL);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}

tailor_status tailor_zip_open(GBytes *bytes, tailor_zip **out, tailor_error *err)
{
    *out = NULL;
    tailor_status status = tailor_lazy_load(&libarchive, err);
    if (status != TAILOR_OK)
        return status;
    tailor_zip *zip = g_new0(tailor_zip, 1);
    zip->bytes = g_bytes_ref(bytes);
    zip->members = g_ptr_array_new_with_free_func(g_free);
    zip->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    status = list_members(zip, err);
    if (status == TAILOR_OK)
        *out = zip;
    else
        tailor_zip_close(zip);
    return status;
}

void tailor_zip_close(tailor_zip *zip)
{
    if (!zip)
        return;
    lib.archive_read_free(zip->reader);
    g_hash_table_unref(zip->positions);
    g_ptr_array_unref(zip->members);
    g_bytes_unref(zip->bytes);
    g_free(zip);
}

const char *const *tailor_zip_members(const tailor_zip *zip)
{
    return (const char *const *)zip->members->pdata;
}

static const size_t *position_of(const tailor_zip *zip, const char *member)
{
    g_autofree char *key = g_ascii_strdown(member, -1);
    return g_hash_table_lookup(zip->positions, key);
}

bool tailor_zip_has(const tailor_zip *zip, const char *member)
{
    return position_of(zip, member) != NULL;
}

static tailor_status seek(tailor_zip *zip, const char *member, tailor_error *err)
{
    const size_t *position = position_of(zip, member);
    if (!position)
        return tailor_fail(err, TAILOR_ERR_DATA, "it lacks its part %.200s", member);
    tailor_status status = *position > zip->position ? TAILOR_OK : restart(zip, err);
    while (status == TAILOR_OK && zip->position < *position)
        status = advance(zip, err);
    if (status != TAILOR_OK)
        return status == TAILOR_DONE ? damaged(zip, err) : status;
    /* The stated size refuses at once; it may lie, so the bytes are counted too. */
    return check_size(zip, (uint64_t)lib.archive_entry_size(zip->entry), err);
}

tailor_status tailor_zip_stream(tailor_zip *zip, const char *member, tailor_zip_consumer *consume,
                                void *context, tailor_error *err)
{
    tailor_status status = seek(zip, member, err);
    while (status == TAILOR_OK) {
        const void *piece;
        size_t length;
        la_int64_t offset;
        int result = lib.archive_read_data_block(zip->reader, &piece, &length, &offset);
        if (result == ARCHIVE_EOF)
            break;
        status = result == ARCHIVE_OK ? check_size(zip, length, err) : damaged(zip, err);
        if (status == TAILOR_OK && length > 0) {
            zip->unpacked += length;
            status = consume(context, piece, length, err);
        }
    }
    return status;
}

static tailor_status append(void *out, const char *piece, size_t length, tailor_error *err)
{
    (void)err;
    g_string_append_len(out, piece, (gssize)length);
    return TAILOR_OK;
}

tailor_status tailor_zip_read(tailor_zip *zip, const char *member, GString *out, tailor_error *err)
{
    return tailor_zip_stream(zip, member, append, out, err);
}
