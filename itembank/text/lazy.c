#include "itembank/text/lazy.h"

#include <dlfcn.h>
#include <glib.h>

static bool resolve(const tailor_lazy_library *library)
{
    void *handle = dlopen(library->file, RTLD_LAZY);
    if (!handle)
        return false;
    for (size_t i = 0; library->names[i]; i++) {
        /* POSIX's way to store what dlsym returns in a pointer to a function. */
        void **function = (void **)library->functions + i;
        *function = dlsym(handle, library->names[i]);
        if (!*function)
            return false;
    }
    return true;
}

tailor_status tailor_lazy_load(tailor_lazy_library *library, tailor_error *err)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    bool loaded = library->loaded || resolve(library);
    library->loaded = loaded;
    g_mutex_unlock(&lock);
    if (!loaded)
        return tailor_fail(err, TAILOR_ERR_IO, "this kind of file needs the library %s: %s",
                           library->file, dlerror());
    return TAILOR_OK;
}
