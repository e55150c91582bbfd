/* A cloth's particles: their masses, their slots, and where they start. */
#pragma once

#include "model/cloth/sheet.h"

uint64_t cloth_slot_count(const BaizeScene *scene, uint32_t cloth);
/* Lumps masses by area. */
BaizeStatus sheet_weigh(Sheet *sheet, BaizeError *error);
/* Gives each vertex a slot and fills it. */
BaizeStatus particles_add(Model *model, Sheet *sheet, double step, BaizeError *error);
