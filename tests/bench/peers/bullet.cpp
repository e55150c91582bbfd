/* Bullet's soft body, which has one thread. Each of its steps also refits a tree, so a step here
 * has several iterations. */
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include "trial.h"

constexpr int ITERATIONS = 4;

int main(int count, char **words)
{
    Trial trial(count, words);
    btSoftBodyRigidBodyCollisionConfiguration collisions;
    btCollisionDispatcher dispatcher(&collisions);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape shape(BALL_RADIUS);
    btRigidBody ball(0, nullptr, &shape);
    btSoftRigidDynamicsWorld world(&dispatcher, &broad_phase, &solver, &collisions);
    world.getWorldInfo().m_gravity = btVector3(0, -9.81F, 0);
    world.getWorldInfo().air_density = 0;
    if (trial.has_ball) {
        ball.setFriction(1);
        world.addRigidBody(&ball);
    }

    btAlignedObjectArray<btVector3> places;
    std::vector<btScalar> masses;
    for (uint32_t v = 0; v < trial.places.size(); ++v) {
        auto [x, y, z] = trial.places[v];
        places.push_back(btVector3(x, y, z));
        masses.push_back(trial.inverse_mass(v) > 0 ? 1 / trial.inverse_mass(v) : 0);
    }
    btSoftBody cloth(&world.getWorldInfo(), places.size(), &places[0], masses.data());
    std::vector<Link> links = trial.links;
    std::stable_sort(links.begin(), links.end(),
                     [](Link a, Link b) { return a.colour > b.colour; });
    for (const Link &link : links) {
        if (masses[link.a] + masses[link.b] > 0) {
            cloth.appendLink(link.a, link.b);
        }
    }
    cloth.m_cfg.piterations = ITERATIONS;
    cloth.m_cfg.kDF = FRICTION;
    cloth.getCollisionShape()->setMargin(HALF_THICKNESS);
    world.addSoftBody(&cloth);
    trial.run(
        [&] {
            for (int substep = 0; substep < trial.substeps; ++substep) {
                world.stepSimulation(FRAME_TIME / trial.substeps, 0);
            }
        },
        [&](int v) {
            const btVector3 &p = cloth.m_nodes[v].m_x;
            return Place{p.x(), p.y(), p.z()};
        });
    world.removeSoftBody(&cloth);
}
