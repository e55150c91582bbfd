/* Choosing a back end for worlds without creating them. */
#include "backend/create.h"
#include "model/size.h"
#include "sim/state/world.h"

BaizeStatus baize_backend_choose(const BaizeScene *scene, uint32_t copies, const BaizeWorldDef *def,
                                 uint32_t most_devices, BaizeBackendChoice *choice,
                                 BaizeError *error)
{
    REQUIRE(choice, error);
    if (copies == 0 || most_devices == 0 || most_devices > BAIZE_MAX_CHOSEN_DEVICES) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "copies is %u and most_devices is %u; use 1 or more, and at most %d devices",
                    copies, most_devices, BAIZE_MAX_CHOSEN_DEVICES);
    }
    Workload workload = model_workload(&scene, scene != NULL ? 1 : 0, copies);
    BaizeBackendChoice found;
    TRY(backend_choose(def, scene != NULL ? &workload : NULL, most_devices, &found, error));
    return result_deliver(choice, &found, "BaizeBackendChoice", error);
}
