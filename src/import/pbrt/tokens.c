// Splits the text of a pbrt file into words, strings and brackets.
#include "import/pbrt/tokens.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

// Control characters count as space, which covers tabs, form feeds and the end-of-file mark of DOS.
static bool is_space(char letter) {
    return (unsigned char)letter <= ' ';
}

static bool ends_word(char letter) {
    return is_space(letter) || letter == '"' || letter == '[' || letter == ']';
}

static const char *skip_space_and_comments(Tokenizer *tokenizer) {
    const char *next = tokenizer->next;
    while (next < tokenizer->end && (is_space(*next) || *next == '#')) {
        const char letter = *next++;
        if (letter == '#') {
            next += strcspn(next, "\r\n");
        } else if (letter == '\n' || (letter == '\r' && *next != '\n')) {
            tokenizer->token.place.line++;
            tokenizer->line_start = next;
        }
    }
    return next;
}

static const char *scan_string(const char *next, Token *token) {
    token->text = next;
    while (*next && *next != '"' && !is_line_end(*next)) {
        const bool is_escape = next[0] == '\\' && (next[1] == '"' || next[1] == '\\');
        next += is_escape ? 2 : 1;
    }
    token->length = (size_t)(next - token->text);
    token->kind = *next == '"' ? TOKEN_STRING : TOKEN_UNCLOSED_STRING;
    return *next == '"' ? next + 1 : next;
}

void tokenizer_advance(Tokenizer *tokenizer) {
    const char *next = skip_space_and_comments(tokenizer);
    Token *token = &tokenizer->token;
    token->place.column = (uint32_t)(next - tokenizer->line_start) + 1;
    token->text = next;
    if (next == tokenizer->end) {
        token->kind = TOKEN_END;
    } else if (*next == '"') {
        tokenizer->next = scan_string(next + 1, token);
        return;
    } else if (*next == '[' || *next == ']') {
        token->kind = *next++ == '[' ? TOKEN_OPEN_BRACKET : TOKEN_CLOSE_BRACKET;
    } else {
        token->kind = TOKEN_WORD;
        while (!ends_word(*next)) {
            next++;
        }
    }
    token->length = (size_t)(next - token->text);
    tokenizer->next = next;
}

void tokenizer_start(Tokenizer *tokenizer, const char *text, size_t size, uint32_t file) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_length = strlen(byte_order_mark);
    const char *start = strncmp(text, byte_order_mark, mark_length) == 0 ? text + mark_length : text;
    *tokenizer =
        (Tokenizer){.token.place = {file, 1, 1}, .next = start, .end = text + size, .line_start = start};
    tokenizer_advance(tokenizer);
}

bool token_skip(Tokenizer *tokenizer, TokenKind kind) {
    if (tokenizer->token.kind != kind) {
        return false;
    }
    tokenizer_advance(tokenizer);
    return true;
}

bool token_is(const Token *token, const char *text) {
    return strncasecmp(token->text, text, token->length) == 0 && text[token->length] == '\0';
}

size_t token_copy(const Token *token, char *text) {
    size_t used = 0;
    for (size_t index = 0; index < token->length; index++) {
        if (token->text[index] == '\\' && index + 1 < token->length &&
            strchr("\\\"'", token->text[index + 1])) {
            index++;
        }
        text[used++] = token->text[index];
    }
    text[used++] = '\0';
    return used;
}

// A number as digits x 10^exponent, which keeps the first 18 digits or so.
typedef struct {
    uint64_t digits;
    int64_t exponent;
} Decimal;

static const char *scan_digits(const char *next, bool is_fraction, Decimal *decimal) {
    for (; *next >= '0' && *next <= '9'; next++) {
        if (decimal->digits < UINT64_MAX / 100) {
            decimal->digits = 10 * decimal->digits + (uint64_t)(*next - '0');
            decimal->exponent -= is_fraction;
        } else {
            decimal->exponent += !is_fraction;
        }
    }
    return next;
}

// Returns `letter_e` itself if no exponent follows it.
static const char *scan_exponent(const char *letter_e, Decimal *decimal) {
    const char *start = letter_e + 1 + (letter_e[1] == '-' || letter_e[1] == '+');
    Decimal power = {0};
    const char *end = scan_digits(start, false, &power);
    decimal->exponent += letter_e[1] == '-' ? -(int64_t)power.digits : (int64_t)power.digits;
    return end == start ? letter_e : end;
}

// Within a few units in a double's last place, which is ample for a value that becomes a float.
static double decimal_value(Decimal decimal) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (decimal.exponent <= 0 && decimal.exponent >= -22) {
        return (double)decimal.digits / powers[-decimal.exponent];
    }
    return decimal.digits == 0 ? 0 : (double)decimal.digits * pow(10, (double)decimal.exponent);
}

static bool is_spelling_of_non_number(const char *text, size_t length) {
    static const char *const spellings[] = {"nan",    "nan(ind)", "inf",    "infinity",
                                            "1.#INF", "1.#IND",   "1.#QNAN"};
    while (length > 0 && text[length - 1] == '0') {
        length--;
    }
    const Token word = {.text = text, .length = length};
    for (size_t index = 0; index < sizeof spellings / sizeof *spellings; index++) {
        if (token_is(&word, spellings[index])) {
            return true;
        }
    }
    return false;
}

bool token_to_number(const Token *token, double *number) {
    if (token->kind != TOKEN_WORD) {
        return false;
    }
    const char *start = token->text + (token->text[0] == '-' || token->text[0] == '+');
    const char *end = token->text + token->length;
    Decimal decimal = {0};
    const char *next = scan_digits(start, false, &decimal);
    bool has_digits = next > start;
    if (*next == '.') {
        const char *fraction = next + 1;
        next = scan_digits(fraction, true, &decimal);
        has_digits |= next > fraction;
    }
    if (*next == 'e' || *next == 'E') {
        next = scan_exponent(next, &decimal);
    }
    if (!has_digits || next != end) {
        *number = NAN;
        return is_spelling_of_non_number(start, (size_t)(end - start));
    }
    const double size = decimal_value(decimal);
    *number = token->text[0] == '-' ? -size : size;
    return true;
}
