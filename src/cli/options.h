// Command-line options. One table gives both the parsing and the text of --help.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"

#include <stddef.h>

// Stores the meaning of `text` in `destination`. On failure the message says what was expected.
typedef bool OptionParser(const char *text, void *destination, Error *error);

typedef struct {
    const char *name;       // without the dashes
    const char *value_name; // such as "FILE"; NULL for a flag
    const char *help;
    OptionParser *parse;
    void *destination;
    char letter; // the short form, or 0
} Option;

typedef struct {
    const char *usage; // such as "evenray info SCENE [options]"
    const char *description;
    const Option *options;
    size_t option_count;
    int least_operands;
    int most_operands;
} CommandSyntax;

typedef struct {
    char **items;
    int count;
} Operands;

// `arguments[0]` is the command's name. Exits after printing the help, or a usage error.
Operands options_parse(const CommandSyntax *syntax, int count, char **arguments);

// For an option that may be repeated.
typedef struct {
    const char *items[32];
    size_t count;
} TextList;

bool parse_flag(const char *text, void *destination, Error *error);            // bool
bool parse_text(const char *text, void *destination, Error *error);            // const char *
bool parse_text_list(const char *text, void *destination, Error *error);       // TextList
bool parse_unsigned(const char *text, void *destination, Error *error);        // uint32_t
bool parse_count(const char *text, void *destination, Error *error);           // uint32_t, at least 1
bool parse_number(const char *text, void *destination, Error *error);          // double, finite
bool parse_positive_number(const char *text, void *destination, Error *error); // double

// Exactly `count` finite numbers with one of `separators` between each two, such as "640x480" or "1,2,3".
bool parse_number_list(const char *text, const char *separators, double *numbers, size_t count);

#endif
