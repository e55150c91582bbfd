/* Jolt's soft body, with its edges sorted by colour within each of its own groups. That makes it
 * stable and several times as fast as it comes. The groups are private: see -fno-access-control. */
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <numeric>

#include "trial.h"

struct OneLayer : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override
    {
        return 1;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override
    {
        return JPH::BroadPhaseLayer(0);
    }
};

static JPH::Ref<JPH::SoftBodySharedSettings> cloth_of(const Trial &trial)
{
    JPH::Ref<JPH::SoftBodySharedSettings> cloth = new JPH::SoftBodySharedSettings;
    for (uint32_t v = 0; v < trial.places.size(); ++v) {
        auto [x, y, z] = trial.places[v];
        cloth->mVertices.emplace_back(JPH::Float3(x, y, z), JPH::Float3(0, 0, 0),
                                      trial.inverse_mass(v));
    }
    for (size_t c = 0; c < trial.corners.size(); c += 3) {
        cloth->AddFace({trial.corners[c], trial.corners[c + 1], trial.corners[c + 2]});
    }
    for (const Link &link : trial.links) {
        cloth->mEdgeConstraints.emplace_back(link.a, link.b, 0.0F);
    }
    cloth->CalculateEdgeLengths();
    JPH::SoftBodySharedSettings::OptimizationResults order;
    cloth->Optimize(order);

    /* One thread needs no groups. */
    std::vector<std::array<int, 3>> keys;
    for (size_t i = 0; i < trial.links.size(); ++i) {
        JPH::uint place = order.mEdgeRemap[i];
        auto group = std::partition_point(cloth->mUpdateGroups.begin(), cloth->mUpdateGroups.end(),
                                          [&](const auto &g) { return g.mEdgeEndIndex <= place; });
        keys.push_back({trial.threads > 1 ? int(group - cloth->mUpdateGroups.begin()) : 0,
                        -trial.links[i].colour, int(trial.threads > 1 ? place : i)});
    }
    std::vector<size_t> sorted(keys.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&](size_t a, size_t b) { return keys[a] < keys[b]; });
    const auto unsorted = cloth->mEdgeConstraints;
    for (size_t i = 0; i < sorted.size(); ++i) {
        cloth->mEdgeConstraints[i] = unsorted[order.mEdgeRemap[sorted[i]]];
    }
    return cloth;
}

int main(int count, char **words)
{
    Trial trial(count, words);
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    JPH::TempAllocatorImpl memory(64 << 20);
    JPH::JobSystemThreadPool jobs(2048, 8, trial.threads - 1);
    OneLayer layer;
    JPH::ObjectVsBroadPhaseLayerFilter any_layer;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::PhysicsSystem system;
    system.Init(16, 0, 64, 64, layer, any_layer, any_pair);
    JPH::BodyInterface &bodies = system.GetBodyInterface();
    if (trial.has_ball) {
        JPH::BodyCreationSettings ball(new JPH::SphereShape(BALL_RADIUS), JPH::RVec3::sZero(),
                                       JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
        ball.mFriction = FRICTION;
        bodies.CreateAndAddBody(ball, JPH::EActivation::DontActivate);
    }
    JPH::SoftBodyCreationSettings settings(cloth_of(trial), JPH::RVec3::sZero(),
                                           JPH::Quat::sIdentity(), 0);
    settings.mNumIterations = trial.substeps;
    settings.mFriction = FRICTION;
    settings.mVertexRadius = HALF_THICKNESS;
    settings.mLinearDamping = 0;
    settings.mUpdatePosition = settings.mAllowSleeping = false;
    JPH::Body *body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    const auto *motion = static_cast<JPH::SoftBodyMotionProperties *>(body->GetMotionProperties());
    trial.run([&] { system.Update(FRAME_TIME, 1, &memory, &jobs); },
              [&](uint32_t v) {
                  JPH::Vec3 p = motion->GetVertex(v).mPosition;
                  return Place{p.GetX(), p.GetY(), p.GetZ()};
              });
}
