/* What the drivers of other solvers share: the scenes of `baize bench`, its timing and its measure
 * of stretch. A driver takes SCENE SIZE SUBSTEPS THREADS FRAMES, and prints JSON as baize does. */
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "../../../host/cli/bench/mesh.h"

using Place = std::array<double, 3>;

constexpr float FRAME_TIME = 1.0F / 60;
constexpr float BALL_RADIUS = 0.25F;
constexpr float HALF_THICKNESS = 0.005F;
constexpr float FRICTION = 0.5F;

/* Springs of one colour share no particle. Solving from the highest colour down ends with the
 * structural ones. */
struct Link {
    uint32_t a, b;
    bool is_structural;
    int colour;
};

inline double distance_between(const Place &a, const Place &b)
{
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

struct Trial {
    bool has_ball;
    uint32_t size;
    int substeps, threads, frames;
    std::vector<Place> places;
    std::vector<uint32_t> corners;
    std::vector<Link> links;

    Trial(int count, char **words)
    {
        if (count != 6) {
            std::fprintf(stderr, "usage: %s hang|drape|mesh SIZE SUBSTEPS THREADS FRAMES\n",
                         words[0]);
            std::exit(2);
        }
        std::string scene = words[1];
        has_ball = scene == "drape";
        size = std::stoi(words[2]);
        substeps = std::stoi(words[3]);
        threads = std::stoi(words[4]);
        frames = std::stoi(words[5]);
        places.resize(size * size);
        corners.resize(6 * (size - 1) * (size - 1));
        bench_fill_mesh(size, places[0].data(), corners.data());
        scene == "mesh" ? link_mesh() : link_grid();
    }

    /* All particles weigh the same. */
    float inverse_mass(uint32_t vertex) const
    {
        return !has_ball && vertex < size ? 0 : places.size() / 0.2F;
    }

    void link_grid()
    {
        const int ways[6][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 0}, {0, 2}};
        for (uint32_t v = 0; v < size * size; ++v) {
            uint32_t column = v % size, row = v / size;
            places[v] = {column / (size - 1.0) - 0.5, has_ball ? 0.35 : 0,
                         row / (size - 1.0) - 0.5};
            for (int k = 0; k < 6; ++k) {
                auto [across, down] = ways[k];
                int turn = (down > 0 ? row / down : column / across) % 2;
                if (column + across < size && row + down < size) {
                    links.push_back({v, v + down * size + across, k < 2, 2 * k + turn});
                }
            }
        }
    }

    /* Its edges, and a bend spring across each inner one. Colours are given out greedily. */
    void link_mesh()
    {
        std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> facing;
        for (size_t c = 0; c < corners.size(); ++c) {
            const uint32_t *triangle = &corners[c - c % 3];
            facing[std::minmax(triangle[(c + 1) % 3], triangle[(c + 2) % 3])].push_back(corners[c]);
        }
        std::map<std::pair<uint32_t, uint32_t>, bool> pairs;
        for (const auto &[edge, opposite] : facing) {
            pairs[edge] = true;
            if (opposite.size() == 2) {
                pairs.emplace(std::minmax(opposite[0], opposite[1]), false);
            }
        }
        std::vector<uint64_t> taken(places.size());
        for (const auto &[ends, is_structural] : pairs) {
            int colour = is_structural ? 0 : 32;
            while ((taken[ends.first] | taken[ends.second]) >> colour & 1) {
                ++colour;
            }
            taken[ends.first] |= 1ULL << colour;
            taken[ends.second] |= 1ULL << colour;
            links.push_back({ends.first, ends.second, is_structural, colour});
        }
    }

    /* `step` makes a frame, and `place_of` says where a vertex then is. */
    template <class Step, class PlaceOf> void run(Step step, PlaceOf place_of) const
    {
        std::chrono::duration<double, std::milli> time{};
        double sum = 0, worst = 0, count = 0;
        for (int frame = 0; frame < frames; ++frame) {
            auto start = std::chrono::steady_clock::now();
            step();
            time += std::chrono::steady_clock::now() - start;
            for (const Link &link : links) {
                if (link.is_structural) {
                    double stretch = std::abs(distance_between(place_of(link.a), place_of(link.b)) /
                                                  distance_between(places[link.a], places[link.b]) -
                                              1);
                    sum += stretch;
                    worst = std::max(worst, stretch);
                    ++count;
                }
            }
        }
        std::printf(
            "{\"substeps\": %d, \"ms_per_frame\": %g, \"stretch\": {\"mean\": %g, \"max\": %g}}\n",
            substeps, time.count() / frames, sum / count, worst);
    }
};
