/* Cuts the work into tasks that suit the machine. How it is cut never changes a result. */
#pragma once

#include "model/cloth/sheet.h"

/* Cuts the finished buffers into tasks, and lists the passes. */
BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error);
