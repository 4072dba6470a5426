// The directives that save and restore the graphics state, and those that define and place objects.
#include "import/pbrt/state.h"

#include "import/pbrt/directives.h"
#include "import/pbrt/parameters.h"
#include "scene/matrix.h"
#include "scene/motion.h"

GraphicsState graphics_state_default(void) {
    GraphicsState state = {
        .material = NONE, .emitter = NONE, .inside_medium = NONE, .outside_medium = NONE, .object = NONE};
    reset_transform(&state);
    return state;
}

bool scope_open(Parser *parser, ScopeKind kind) {
    if (parser->scopes.count == NESTING_LIMIT) {
        return REFUSE(parser, parser->place, "%s passes the limit of %d nested blocks", parser->directive,
                      NESTING_LIMIT);
    }
    const Scope scope = {kind, parser->place, parser->state, parser->redefinitions.count};
    return ARRAY_PUSH(&parser->scopes, scope, &parser->error);
}

void scope_close(Parser *parser) {
    const Scope *scope = &parser->scopes.items[--parser->scopes.count];
    if (scope->kind == SCOPE_TRANSFORM) {
        parser->state.transform = scope->outer.transform;
        memcpy(parser->state.is_active, scope->outer.is_active, sizeof parser->state.is_active);
        return;
    }
    parser->state = scope->outer;
    parameter_list_truncate(&parser->defaults, parser->state.default_count);
    while (parser->redefinitions.count > scope->redefinition_count) {
        const Redefinition last = parser->redefinitions.items[--parser->redefinitions.count];
        names_set(&last.symbols->names, last.symbols->all.items[last.hidden].name, last.hidden,
                  &parser->error);
    }
}

bool scopes_close_unfinished(Parser *parser, size_t depth) {
    while (parser->scopes.count > depth) {
        const Scope *scope = &parser->scopes.items[parser->scopes.count - 1];
        if (scope->kind == SCOPE_OBJECT) {
            return REFUSE(parser, scope->place, "this ObjectBegin has no ObjectEnd");
        }
        parser_warn(parser, scope->place, "unclosed block",
                    "this block is never ended; the file may have been cut short");
        scope_close(parser);
    }
    return true;
}

uint32_t define_name(Parser *parser, Symbols *symbols, const Argument *name, uint32_t definition) {
    const uint32_t known = symbols_mention(symbols, name->text, name->place, &parser->error);
    if (known == NONE) {
        return NONE;
    }
    Symbol *symbol = &symbols->all.items[known];
    if (symbol->definition == NONE) {
        symbol->definition = definition;
        symbol->place = name->place;
        return known;
    }
    if (parser->version != VERSION_3) {
        parser_refuse(parser, name->place, "the %s \"%s\" is already defined, at %s; rename one of them",
                      symbols->noun, name->text, place_text(parser, symbol->place).text);
        return NONE;
    }
    const bool is_scoped = symbols != &parser->media && symbols != &parser->objects;
    if (is_scoped && !ARRAY_PUSH(&parser->redefinitions, ((Redefinition){symbols, known}), &parser->error)) {
        return NONE;
    }
    return symbols_add(symbols, name->text, name->place, definition, &parser->error);
}

bool directive_world_begin(Parser *parser) {
    parser->is_in_world = true;
    reset_transform(&parser->state);
    return store_coordinate_system(parser, "world", parser->state.transform);
}

bool directive_world_end(Parser *parser) {
    const Token *next = &parser->tokenizer.token;
    if (next->kind != TOKEN_END) {
        parser_warn(parser, next->place, "after WorldEnd", "what follows WorldEnd is skipped");
    }
    parser->has_ended = true;
    return notice_version(parser, VERSION_3);
}

bool directive_attribute_begin(Parser *parser) {
    return scope_open(parser, SCOPE_ATTRIBUTES);
}

bool directive_transform_begin(Parser *parser) {
    return scope_open(parser, parser->version == VERSION_3 ? SCOPE_TRANSFORM : SCOPE_ATTRIBUTES);
}

bool directive_scope_end(Parser *parser) {
    const Scope *scope = parser->scopes.count > 0 ? &parser->scopes.items[parser->scopes.count - 1] : NULL;
    if (scope && scope->kind == SCOPE_OBJECT) {
        return REFUSE(parser, parser->place, "expected ObjectEnd for the ObjectBegin at %s, not %s",
                      place_text(parser, scope->place).text, parser->directive);
    }
    if (!scope || scope->kind == SCOPE_IMPORT) {
        parser_warn(parser, parser->place, "surplus end", "this %s ends nothing, and is skipped",
                    parser->directive);
    } else {
        scope_close(parser);
    }
    return true;
}

bool directive_attribute(Parser *parser) {
    static const char *const targets[] = {
        [TARGET_SHAPE] = "shape",   [TARGET_LIGHT] = "light",     [TARGET_MATERIAL] = "material",
        [TARGET_MEDIUM] = "medium", [TARGET_TEXTURE] = "texture", NULL};
    const int target = parse_choice(parser, NAME_TABLE(targets), "target of Attribute");
    if (target < 0 || !parse_parameters(parser, TARGET_NONE)) {
        return false;
    }
    if (parser->defaults.all.count + parser->parameters.all.count > PARAMETER_LIMIT) {
        return REFUSE(parser, parser->place, "Attribute passes the limit of %d parameters in force",
                      PARAMETER_LIMIT);
    }
    ignore_all_parameters(parser);
    for (size_t index = 0; index < parser->parameters.all.count; index++) {
        Parameter parameter = parser->parameters.all.items[index];
        parameter.target = (Target)target;
        if (!parameter_list_append(&parser->defaults, &parser->parameters, parameter, &parser->error)) {
            return false;
        }
    }
    parser->state.default_count = parser->defaults.all.count;
    return true;
}

bool directive_color_space(Parser *parser) {
    static const char *const spaces[] = {[COLOR_SPACE_SRGB] = "srgb",
                                         [COLOR_SPACE_DCI_P3] = "dci-p3",
                                         [COLOR_SPACE_REC2020] = "rec2020",
                                         [COLOR_SPACE_ACES] = "aces2065-1",
                                         NULL};
    const int space = parse_choice(parser, NAME_TABLE(spaces), "colour space");
    if (space >= 0) {
        parser->state.color_space = (ColorSpace)space;
    }
    return space >= 0;
}

bool directive_reverse_orientation(Parser *parser) {
    parser->state.is_reversed = !parser->state.is_reversed;
    return true;
}

static bool parse_object_name(Parser *parser, Argument *name) {
    if (parser->state.object != NONE) {
        return REFUSE(parser, parser->place, "%s cannot stand inside an object; is an ObjectEnd missing?",
                      parser->directive);
    }
    return parse_argument(parser, "an object's name in quotes", name);
}

bool directive_object_begin(Parser *parser) {
    Argument name;
    if (!parse_object_name(parser, &name) || !scope_open(parser, SCOPE_OBJECT)) {
        return false;
    }
    parser->state.object = define_name(parser, &parser->objects, &name, parser->scene->object_count++);
    return parser->state.object != NONE;
}

bool directive_object_end(Parser *parser) {
    const Scope *scope = parser->scopes.count > 0 ? &parser->scopes.items[parser->scopes.count - 1] : NULL;
    if (!scope || parser->state.object == NONE) {
        return REFUSE(parser, parser->place, "this ObjectEnd has no ObjectBegin");
    }
    if (scope->kind != SCOPE_OBJECT) {
        return REFUSE(parser, parser->place, "the block at %s must end before this ObjectEnd",
                      place_text(parser, scope->place).text);
    }
    scope_close(parser);
    return true;
}

// Between a transform and its mirror image, or a singular one, there is no rotation to interpolate.
static bool can_interpolate(const Transform *start, const Transform *end) {
    Transform inverse;
    return transform_invert(start, &inverse) && transform_invert(end, &inverse) &&
           transform_is_mirror(start) == transform_is_mirror(end);
}

bool add_instance(Parser *parser, uint32_t object) {
    Scene *scene = parser->scene;
    const Settings *settings = &parser->settings;
    const Transform start = current_to_world(parser, AT_START);
    const Transform end = current_to_world(parser, AT_END);
    const bool moves = current_transform_moves(parser) && settings->start_time < settings->end_time;
    uint32_t motion = NONE;
    if (moves && can_interpolate(&start, &end)) {
        motion = (uint32_t)scene->motions.count;
        if (!ARRAY_PUSH(&scene->motions,
                        motion_between(&start, &end, settings->start_time, settings->end_time),
                        &parser->error)) {
            return false;
        }
    } else if (moves) {
        parser_warn(parser, parser->place, "flat motion",
                    "a motion that flattens or mirrors is left at its start");
    }
    return scene_add_instance(scene, object, &start, motion, &parser->error);
}

bool directive_object_instance(Parser *parser) {
    Argument name;
    if (!parse_object_name(parser, &name)) {
        return false;
    }
    const uint32_t object = symbols_mention(&parser->objects, name.text, name.place, &parser->error);
    return object != NONE && add_instance(parser, object);
}
