// One name space of a scene, in which a name may be used before it is defined.
#include "import/pbrt/symbols.h"

#include "base/spelling.h"

uint32_t symbols_add(Symbols *symbols, const char *name, Place place, uint32_t definition, Error *error) {
    const uint32_t number = (uint32_t)symbols->all.count;
    const Symbol symbol = {name ? names_set(&symbols->names, name, number, error) : NULL, place, definition};
    return (symbol.name || !name) && ARRAY_PUSH(&symbols->all, symbol, error) ? number : NONE;
}

uint32_t symbols_mention(Symbols *symbols, const char *name, Place place, Error *error) {
    const uint32_t known = names_find(&symbols->names, name);
    return known != NONE ? known : symbols_add(symbols, name, place, NONE, error);
}

uint32_t symbols_definition(const Symbols *symbols, uint32_t symbol) {
    return symbol < symbols->all.count ? symbols->all.items[symbol].definition : NONE;
}

uint32_t symbols_look_up(const Symbols *symbols, const char *name) {
    return symbols_definition(symbols, names_find(&symbols->names, name));
}

const char *symbols_nearest(const Symbols *symbols, const char *name) {
    Spelling spelling = {.word = name};
    for (size_t index = 0; index < symbols->all.count; index++) {
        const Symbol *symbol = &symbols->all.items[index];
        if (symbol->name && symbol->definition != NONE) {
            spelling_offer(&spelling, symbol->name);
        }
    }
    return spelling.nearest;
}

void symbols_free(Symbols *symbols) {
    names_free(&symbols->names);
    free(symbols->all.items);
    *symbols = (Symbols){0};
}
