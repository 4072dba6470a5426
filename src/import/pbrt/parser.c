// How the pbrt reader words its errors and warnings.
#include "import/pbrt/parser.h"

#include "base/spelling.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

enum {
    SHOWN_INCLUDE_LIMIT = 8,
    SHOWN_TOKEN_LIMIT = 60,
};

PlaceText place_text(const Parser *parser, Place place) {
    PlaceText result;
    snprintf(result.text, sizeof result.text, "%s:%u:%u", parser->files.items[place.file].path, place.line,
             place.column);
    return result;
}

void locate_error(Parser *parser, Place place) {
    error_prepend(&parser->error, "%s: ", place_text(parser, place).text);
    int depth = 0;
    for (place = parser->files.items[place.file].included_at; place.line > 0;
         place = parser->files.items[place.file].included_at) {
        if (depth++ < SHOWN_INCLUDE_LIMIT) {
            error_append(&parser->error, "%s%s", depth == 1 ? " (included from " : ", from ",
                         place_text(parser, place).text);
        }
    }
    if (depth > 0) {
        error_append(&parser->error, "%s", depth > SHOWN_INCLUDE_LIMIT ? ", and so on)" : ")");
    }
}

void parser_refuse(Parser *parser, Place place, const char *format, ...) {
    if (!parser_is_sound(parser)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->error.message, sizeof parser->error.message / 2, format, arguments);
    va_end(arguments);
    parser->error.kind = ERROR_INPUT;
    locate_error(parser, place);
}

bool refuse_unknown(Parser *parser, Place place, const char *what, const char *name, const char *nearest) {
    if (nearest) {
        return REFUSE(parser, place, "unknown %s \"%.200s\"; did you mean \"%s\"?", what, name, nearest);
    }
    return REFUSE(parser, place, "unknown %s \"%.200s\"", what, name);
}

// What editors and spreadsheets do to a file.
static const char *likely_cause(const Token *token) {
    static const struct {
        const char *sign;
        const char *advice;
    } causes[] = {
        {",", "; write decimals with a point, and separate values with spaces"},
        {";", "; separate values with spaces"},
        {"\xe2\x80\x9c", "; write straight quotes, not curly ones"},
        {"\xe2\x80\x9d", "; write straight quotes, not curly ones"},
        {"\xc2\xa0", "; replace the no-break space with a plain one"},
        {"\xe2\x88\x92", "; write a minus sign as a plain hyphen"},
        {"#", "; put a space before a comment"},
    };
    for (size_t index = 0; index < COUNT_OF(causes) && token->kind == TOKEN_WORD; index++) {
        if (memmem(token->text, token->length, causes[index].sign, strlen(causes[index].sign))) {
            return causes[index].advice;
        }
    }
    return "";
}

bool refuse_token(Parser *parser, const char *expected) {
    const Token *token = &parser->tokenizer.token;
    if (token->kind == TOKEN_END) {
        return REFUSE(parser, token->place, "expected %s, but the file ends; it may have been cut short",
                      expected);
    }
    if (token->kind == TOKEN_UNCLOSED_STRING) {
        return REFUSE(parser, token->place, "a quote is missing: this string is not closed on its line");
    }
    const int length = token->length < SHOWN_TOKEN_LIMIT ? (int)token->length : SHOWN_TOKEN_LIMIT;
    const char quote = token->kind == TOKEN_STRING ? '"' : '\'';
    return REFUSE(parser, token->place, "expected %s, not %c%.*s%c%s", expected, quote, length, token->text,
                  quote, likely_cause(token));
}

void parser_warn(Parser *parser, Place place, const char *kind, const char *format, ...) {
    char message[sizeof parser->warnings->items->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warn(parser->warnings, kind, "%s: %s", place_text(parser, place).text, message);
}

bool notice_version(Parser *parser, Version version) {
    if (parser->version != VERSION_UNKNOWN) {
        return true;
    }
    parser->version = version;
    return version != VERSION_3 || REFUSE(parser, parser->place, "this is a pbrt-v3 file");
}

static const char *row_name(NameTable table, int row) {
    return *(const char *const *)((const char *)table.rows + row * table.row_size);
}

int table_find(NameTable table, const char *name) {
    for (int row = 0; row_name(table, row); row++) {
        if (strcasecmp(row_name(table, row), name) == 0) {
            return row;
        }
    }
    return -1;
}

const char *table_nearest(NameTable table, const char *name) {
    Spelling spelling = {.word = name};
    for (int row = 0; row_name(table, row); row++) {
        spelling_offer(&spelling, row_name(table, row));
    }
    return spelling.nearest;
}

int table_choose(Parser *parser, NameTable table, const char *name, Place place, const char *what) {
    const int row = table_find(table, name);
    if (row < 0) {
        refuse_unknown(parser, place, what, name, table_nearest(table, name));
    }
    return row;
}

bool excuse_unknown(Parser *parser, Place place, const char *what, const char *name, const char *nearest) {
    if (parser->version != VERSION_3) {
        return refuse_unknown(parser, place, what, name, nearest);
    }
    char kind[96];
    snprintf(kind, sizeof kind, "unknown %s", what);
    parser_warn(parser, place, kind, "as in pbrt-v3, the unknown %s \"%s\" is replaced by the default%s%s%s",
                what, name, nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
    return true;
}
