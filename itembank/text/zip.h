/* A zip archive in memory. Nothing is written to disk, and what it unpacks to is limited. */
#ifndef TAILOR_TEXT_ZIP_H
#define TAILOR_TEXT_ZIP_H

#include "tailor/error.h"

#include <glib.h>
#include <stdint.h>

enum { TAILOR_MAX_ZIP_MEMBERS = 50000 };

typedef struct tailor_zip tailor_zip;

/* The most bytes that a packed file of this size may turn into: 64 MiB, or 100 times its size. */
uint64_t tailor_unpacked_limit(size_t packed);

/* Keeps a reference to the bytes. Messages do not name the archive: the caller locates them. */
tailor_status tailor_zip_open(GBytes *bytes, tailor_zip **out, tailor_error *err);
void tailor_zip_close(tailor_zip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_zip, tailor_zip_close)

/* The members' paths, ending in NULL. Reading them in this order is the quickest. */
const char *const *tailor_zip_members(const tailor_zip *zip);
/* Here and below, the letter case of a path does not count. */
bool tailor_zip_has(const tailor_zip *zip, const char *member);

/* Hands over a member piece by piece, until consume returns other than TAILOR_OK. */
typedef tailor_status tailor_zip_consumer(void *context, const char *piece, size_t length,
                                          tailor_error *err);
tailor_status tailor_zip_stream(tailor_zip *zip, const char *member, tailor_zip_consumer *consume,
                                void *context, tailor_error *err);
/* Appends a whole member. */
tailor_status tailor_zip_read(tailor_zip *zip, const char *member, GString *out, tailor_error *err);

#endif
