// The cameras, variants and animations that a scene's file offers, and which of them are wanted.
#ifndef SCENE_CHOICES_H
#define SCENE_CHOICES_H

#include "base/memory.h"
#include "kernels/math/vector.h"

typedef enum {
    OFFER_CAMERA,
    OFFER_VARIANT,
    OFFER_ANIMATION,
    OFFER_KINDS,
} OfferKind;

// Of a technique.
typedef enum {
    USE_AUTO, // where it pays
    USE_ON,
    USE_OFF,
} Use;

// Set before a file is read. When zeroed, it leaves all to the file.
typedef struct {
    const char *wanted[OFFER_KINDS]; // each a name or a number from 0
    Vec3 up;
    Use spectral;
} SceneChoices;

typedef struct {
    ARRAY(char *) names[OFFER_KINDS]; // empty texts for those that have none
} SceneOffers;

// Such as "camera", which is also its option.
const char *offer_kind_name(OfferKind kind);

// The name is copied.
bool offers_add(SceneOffers *offers, OfferKind kind, const char *name, Error *error);

// Gives NONE if none is wanted. A name goes before a number. The failure lists what there is.
bool offers_choose(const SceneOffers *offers, const SceneChoices *choices, OfferKind kind, uint32_t *index,
                   Error *error);

void offers_free(SceneOffers *offers);

#endif
