// Checks and tidies OBJ and MTL text.
#include "import/obj/text.h"

#include "base/memory.h"
#include "import/source.h"

#include <string.h>
#include <strings.h>

typedef enum {
    VALUES_TEXT,
    VALUES_NAME,
    VALUES_NUMBERS,
    VALUES_POSITION,
    VALUES_MAYBE_UNDEFINED, // exporters write nan, -nan(ind), inf or 1.#QNAN, which are read as zero
    VALUES_COLOR,           // one number stands for three
    VALUES_CORNERS,
} Values;

typedef struct {
    const char *name;
    Values values;
} Keyword;

static const Keyword keywords[] = {
    {"v", VALUES_POSITION},         {"f", VALUES_CORNERS},   {"vt", VALUES_MAYBE_UNDEFINED},
    {"vn", VALUES_MAYBE_UNDEFINED}, {"s", VALUES_TEXT},      {"usemtl", VALUES_NAME},
    {"mtllib", VALUES_NAME},        {"newmtl", VALUES_NAME}, {"Kd", VALUES_COLOR},
    {"Ks", VALUES_COLOR},           {"Ke", VALUES_COLOR},    {"Tf", VALUES_COLOR},
    {"Ns", VALUES_NUMBERS},         {"Ni", VALUES_NUMBERS},  {"d", VALUES_NUMBERS},
    {"Tr", VALUES_NUMBERS},         {"Pr", VALUES_NUMBERS},  {"Pm", VALUES_NUMBERS},
    {"illum", VALUES_NUMBERS},      {"map_Kd", VALUES_TEXT}, {"map_Ks", VALUES_TEXT},
    {"map_Ke", VALUES_TEXT},        {"map_d", VALUES_TEXT},  {"map_bump", VALUES_TEXT},
};

typedef struct {
    char *next;
    size_t line;
    size_t most_corners;
    ARRAY(unsigned char) tidy;
    Error *error;
} Tidier;

static const char SPACES[] = " \t";
static const char WORD_ENDS[] = " \t\r\n";

static const Keyword *find_keyword(const char *word, size_t length) {
    for (const Keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++) {
        if (strlen(keyword->name) == length && strncasecmp(word, keyword->name, length) == 0) {
            return keyword;
        }
    }
    return NULL;
}

static bool is_number(const char *word, size_t length, Values values) {
    const bool is_undefined =
        memchr(word, 'n', length) || memchr(word, 'N', length) || memchr(word, '#', length);
    return strspn(word, values == VALUES_CORNERS ? "0123456789/+-" : "0123456789.+-eE") == length ||
           (values == VALUES_MAYBE_UNDEFINED && is_undefined);
}

// A comment is blanked, and so is a backslash that continues the line, with the line end after it.
static void skip_spaces(Tidier *tidier) {
    for (;;) {
        char *text = tidier->next += strspn(tidier->next, SPACES);
        if (text[0] == '#') {
            memset(text, ' ', strcspn(text, "\r\n"));
        } else if (text[0] == '\\' && (text[1] == '\r' || text[1] == '\n')) {
            memset(text, ' ', text[1] == '\r' && text[2] == '\n' ? 3 : 2);
            tidier->line++;
        } else {
            return;
        }
    }
}

static bool check_numbers(Tidier *tidier, const Keyword *keyword, size_t *count) {
    for (skip_spaces(tidier); !strchr(WORD_ENDS, *tidier->next); skip_spaces(tidier)) {
        const size_t length = strcspn(tidier->next, WORD_ENDS);
        if (!is_number(tidier->next, length, keyword->values)) {
            return FAIL_INPUT(tidier->error, "expected a number, such as %s, not \"%.*s\"",
                              keyword->values == VALUES_CORNERS ? "1/2/3" : "0.5",
                              length < 40 ? (int)length : 40, tidier->next);
        }
        tidier->next += length;
        ++*count;
    }
    if (keyword->values == VALUES_CORNERS && *count > tidier->most_corners) {
        tidier->most_corners = *count;
    }
    const bool needs_three =
        keyword->values == VALUES_POSITION || (keyword->values == VALUES_COLOR && *count != 1);
    return !needs_three || *count >= 3 ||
           FAIL_INPUT(tidier->error, "%s needs 3 numbers, not %zu", keyword->name, *count);
}

static bool append(Tidier *tidier, const char *start, const char *end) {
    const size_t length = (size_t)(end - start);
    if (!ARRAY_RESERVE(&tidier->tidy, length + 1, tidier->error)) {
        return false;
    }
    memcpy(tidier->tidy.items + tidier->tidy.count, start, length);
    tidier->tidy.count += length;
    tidier->tidy.items[tidier->tidy.count] = '\0';
    return true;
}

// The library ends some names at a space, and drops backslashes.
static void protect_name(char *name, const char *end) {
    for (name += strspn(name, SPACES); name < end; name++) {
        *name = *name == '\\' ? '/' : strchr(SPACES, *name) ? OBJ_SPACE_IN_NAME : *name;
    }
}

// The library skips a line that it does not know, and a lost vertex would renumber all that follow.
static bool check_keyword(const char *start, const char *end, Error *error) {
    for (const char *letter = start; *start != '#' && letter < end; letter++) {
        if (*letter < '!' || *letter > '~') {
            return FAIL_INPUT(error,
                              "the first word holds a no-break space or another character that is not ASCII; "
                              "retype it, or start the line with #");
        }
    }
    return true;
}

// Stops at the line's end.
static bool tidy_line(Tidier *tidier) {
    char *start = tidier->next + strspn(tidier->next, SPACES);
    char *values = tidier->next = start + strcspn(start, WORD_ENDS);
    const Keyword *keyword = find_keyword(start, (size_t)(values - start));
    const Values kind = keyword ? keyword->values : VALUES_TEXT;
    size_t count = 0;
    if (keyword) {
        memcpy(start, keyword->name, (size_t)(values - start));
    }
    if (!check_keyword(start, values, tidier->error) ||
        (kind >= VALUES_NUMBERS && !check_numbers(tidier, keyword, &count))) {
        return false;
    }
    const char *end = tidier->next += strcspn(tidier->next, "\r\n");
    while (end > values && strchr(SPACES, end[-1])) {
        end--;
    }
    if (kind == VALUES_NAME) {
        protect_name(values, end);
    }
    bool done = append(tidier, start, end);
    for (; done && kind == VALUES_COLOR && count < 3; count++) {
        done = append(tidier, values, end);
    }
    static const char line_end[] = "\n";
    return done && append(tidier, line_end, line_end + 1);
}

static bool tidy_text(Tidier *tidier, const char *path, const Bytes *file) {
    if (strlen((const char *)file->data) != file->size) {
        return FAIL_INPUT(tidier->error, "%s: this is binary, or text in UTF-16; save it as ASCII or UTF-8",
                          path);
    }
    tidier->next = (char *)file->data + source_mark_length(file);
    do {
        tidier->line++;
        if (!tidy_line(tidier)) {
            error_prepend(tidier->error, "%s:%zu: ", path, tidier->line);
            return false;
        }
        tidier->next += strncmp(tidier->next, "\r\n", 2) == 0 ? 2 : *tidier->next != '\0';
    } while (*tidier->next);
    return true;
}

bool obj_text_read(const char *path, Bytes *text, size_t *most_corners, Error *error) {
    Bytes file;
    if (!source_read(path, &file, error)) {
        return false;
    }
    Tidier tidier = {.error = error};
    const bool done = ARRAY_RESERVE(&tidier.tidy, file.size + 2, error) && tidy_text(&tidier, path, &file);
    free(file.data);
    if (!done) {
        free(tidier.tidy.items);
        return false;
    }
    *text = (Bytes){tidier.tidy.items, tidier.tidy.count};
    *most_corners = tidier.most_corners;
    return true;
}
