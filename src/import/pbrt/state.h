// The graphics state, as the directives that make things see it.
#ifndef IMPORT_PBRT_STATE_H
#define IMPORT_PBRT_STATE_H

#include "import/pbrt/syntax.h"

enum {
    AT_START,
    AT_END,
};

GraphicsState graphics_state_default(void);

bool scope_open(Parser *parser, ScopeKind kind);

// Closes all but the outer `depth` scopes, at the end of a file that should have closed them itself.
bool scopes_close_unfinished(Parser *parser, size_t depth);
void scope_close(Parser *parser);

// Gives the symbol's number, or NONE after a refusal. Only pbrt-v3 may define a name again.
uint32_t define_name(Parser *parser, Symbols *symbols, const Argument *name, uint32_t definition);

// The current transform into the scene's world, whose origin is the camera.
Transform current_to_world(const Parser *parser, int time);
bool current_transform_moves(const Parser *parser);

// Places the object of this symbol by the current transform, which may move.
bool add_instance(Parser *parser, uint32_t object);

void reset_transform(GraphicsState *state);
bool store_coordinate_system(Parser *parser, const char *name, TransformPair transform);

#endif
