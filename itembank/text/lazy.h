/* Loads a shared library when it is first needed. Linking libxml2 and libarchive, with ICU and the
 * others that they bring, would double the time in which every command starts. */
#ifndef TAILOR_TEXT_LAZY_H
#define TAILOR_TEXT_LAZY_H

#include "tailor/error.h"

/* For a list of functions: the members of a struct of pointers, and their names in that order. */
#define TAILOR_LAZY_MEMBER(function) __typeof__(function) *(function);
#define TAILOR_LAZY_NAME(function) #function,

typedef struct {
    const char *file;
    const char *const *names; /* ends in NULL */
    void *functions;          /* the struct to fill */
    bool loaded;
} tailor_lazy_library;

/* Any thread may call it, any number of times. */
tailor_status tailor_lazy_load(tailor_lazy_library *library, tailor_error *err);

#endif
