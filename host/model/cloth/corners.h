/* The triangles at each particle, for forces to be gathered from, balls to touch and viewers to
 * shade. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus corners_add(Model *model, Sheet *sheet, BaizeError *error);
/* Turns the count of corners in each of these slots' `end` into an empty range with room for them.
 */
BaizeStatus corners_make_room(Model *model, int first_slot, int slots, BaizeError *error);
