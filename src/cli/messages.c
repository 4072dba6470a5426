#include "cli/messages.h"

#include <stdarg.h>
#include <string.h>

static bool is_control(const unsigned char *text) {
    // U+0080 to U+009F are controls too, and UTF-8 spells them C2 80 to C2 9F.
    return *text < 0x20 || *text == 0x7f || (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f);
}

static size_t count_newlines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')) != NULL; text++) {
        count++;
    }
    return count;
}

void print_escaped(FILE *stream, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    // Once a name has brought a newline, ours cannot be told from it, and only a last one is kept.
    const bool newlines_are_ours = count_newlines(text) == count_newlines(format);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (!is_control(next) || (*next == '\n' && (newlines_are_ours || next[1] == '\0'))) {
            fputc(*next, stream);
            continue;
        }
        if (*next == 0xc2) {
            next++;
        }
        fprintf(stream, "\\x%02x", *next);
    }
}

int report_error(const Error *error) {
    print_escaped(stderr, "evenray: %s\n", error->message);
    return error->kind == ERROR_NONE ? ERROR_SYSTEM : (int)error->kind;
}

void report_warnings(const Warnings *warnings) {
    for (size_t index = 0; index < warnings->count; index++) {
        const Warning *warning = &warnings->items[index];
        print_escaped(stderr, "evenray: warning: %s", warning->message);
        if (warning->occurrences > 1) {
            fprintf(stderr, " (and %zu more like it)", warning->occurrences - 1);
        }
        fputc('\n', stderr);
    }
    if (warnings->dropped > 0) {
        fprintf(stderr, "evenray: warning: %zu more warnings are not shown\n", warnings->dropped);
    }
}
