/* A cloth's particles: their masses, their slots in the buffers, and their initial state. */
#pragma once

#include "model/cloth/sheet.h"

/* Includes padding, and the spare slots for tearing. */
uint64_t cloth_slot_count(const BaizeScene *scene, uint32_t cloth);
/* Sets inverse_masses, lumped by area. */
BaizeStatus sheet_lump_masses(Sheet *sheet, BaizeError *error);
/* Assigns each vertex a slot, and stores its mass, position and velocity there. */
BaizeStatus particles_add(Model *model, Sheet *sheet, double step, BaizeError *error);
