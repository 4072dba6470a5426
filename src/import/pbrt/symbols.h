// One name space of a scene, in which a name may be used before it is defined.
#ifndef IMPORT_PBRT_SYMBOLS_H
#define IMPORT_PBRT_SYMBOLS_H

#include "import/pbrt/tokens.h"
#include "scene/names.h"

typedef struct {
    const char *name;    // NULL if it has none
    Place place;         // of its definition, or until then of its first use
    uint32_t definition; // NONE until it has one
} Symbol;

// Empty when zeroed.
typedef struct {
    const char *noun; // for messages
    Names names;
    ARRAY(Symbol) all;
} Symbols;

// Each gives a symbol's number, or NONE after an error.
// A new symbol takes the name over from any older one. `name` may be NULL.
uint32_t symbols_add(Symbols *symbols, const char *name, Place place, uint32_t definition, Error *error);
uint32_t symbols_mention(Symbols *symbols, const char *name, Place place, Error *error);

// NONE if the name has no definition yet.
uint32_t symbols_look_up(const Symbols *symbols, const char *name);

// NONE for NONE.
uint32_t symbols_definition(const Symbols *symbols, uint32_t symbol);

// The defined name that `name` is probably a misspelling of, or NULL.
const char *symbols_nearest(const Symbols *symbols, const char *name);

void symbols_free(Symbols *symbols);

#endif
