/* Estimating the memory of a world without creating it. */
#include "base/system.h"
#include "model/size.h"
#include "sim/state/world.h"

BaizeStatus baize_world_estimate_memory(const BaizeScene *scene, BaizeMemoryEstimate *estimate,
                                        BaizeError *error)
{
    REQUIRE(scene, error);
    REQUIRE(estimate, error);
    ModelSize size = model_size(&scene, 1, sizeof(float));
    const BaizeMemoryEstimate found = {.size = sizeof found,
                                       .buffer_bytes = size.buffer_bytes,
                                       .setup_bytes = size.host_bytes,
                                       .machine_bytes = system_memory_bytes()};
    return result_deliver(estimate, &found, "BaizeMemoryEstimate", error);
}
