/* Grippers between frames: closes them, and aims their fingers. */
#pragma once

#include "sim/state/world.h"

/* Call it once before each frame, and not again if the frame is repeated. */
BaizeStatus grippers_begin_frame(BaizeWorld *world, BaizeError *error);
/* Call it after each frame, before its forces are collected. */
BaizeStatus grippers_end_frame(BaizeWorld *world, BaizeError *error);

/* Reads a gripper from the mapped `gripper_states` buffer. */
GripperState gripper_state(const BaizeWorld *world, const MappedBuffers *mapped,
                           const GripperPlan *plan);
