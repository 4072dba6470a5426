// Parses what follows a directive's name. Each function moves past what it reads, and refuses anything else.
#ifndef IMPORT_PBRT_SYNTAX_H
#define IMPORT_PBRT_SYNTAX_H

#include "import/pbrt/parser.h"

typedef struct {
    char text[NAME_LENGTH_LIMIT + 1];
    Place place;
} Argument;

// A quoted string. `what` says what it should be, as in "a file name in quotes".
bool parse_argument(Parser *parser, const char *what, Argument *argument);

// A quoted name from the table, as its row, or -1.
int parse_choice(Parser *parser, NameTable table, const char *what);

// Finite numbers, with or without brackets around them.
bool parse_numbers(Parser *parser, float *numbers, size_t count);

// Fills parser->parameters: first with the defaults for `target`, and then from the file.
bool parse_parameters(Parser *parser, Target target);

#endif
