#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void warn(Warnings *warnings, const char *kind, const char *format, ...) {
    for (size_t index = 0; index < warnings->count; index++) {
        Warning *known = &warnings->items[index];
        if (strncmp(known->kind, kind, sizeof known->kind - 1) == 0) {
            known->occurrences++;
            return;
        }
    }
    if (warnings->count == WARNING_KIND_LIMIT) {
        warnings->dropped++;
        return;
    }
    Warning *warning = &warnings->items[warnings->count++];
    warning->occurrences = 1;
    snprintf(warning->kind, sizeof warning->kind, "%s", kind);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

void warnings_append(Warnings *warnings, const Warnings *more) {
    for (size_t index = 0; index < more->count; index++) {
        warn(warnings, more->items[index].kind, "%s", more->items[index].message);
    }
}
