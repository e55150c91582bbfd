// A tube, bent into a coil, a rope, a rod or a bead. See stage/geometry/wires.h.
layout(location = 0) in vec2 coord; // 0 to 1 along the tube, and radians round it
layout(location = 1) in vec4 end_a; // a point, and the radius of the ball there
layout(location = 2) in vec4 end_b;
layout(location = 3) in vec2 length_and_radius;
layout(location = 4) in uvec3 vertices_and_shape;

// As WireShape.
const uint COIL = 0u, ROPE = 1u, ROD = 2u, ANCHOR = 3u;
const vec3 COLORS[4] = vec3[](vec3(0.56, 0.58, 0.62), vec3(0.62, 0.45, 0.25),
                              vec3(0.42, 0.44, 0.48), vec3(0.20, 0.21, 0.23));
const float THICKNESSES[4] = float[](0.18, 0.13, 0.3, 0.55); // in radii of a coil

const uint NO_VERTEX = 0xFFFFFFFFu;
const float PI = 3.14159265;
const float TURNS = 11.0;
const float LEAD = 0.1;       // of a coil's length: the straight wire at each end
const float LEAD_TUBE = 0.02; // of the tube, for that

uniform vec3 down; // unit, or zero without gravity

out vec3 position;
out vec3 normal;
flat out vec3 color;
flat out float polish;

vec3 point_of(vec4 end, uint vertex)
{
    return vertex == NO_VERTEX ? end.xyz : position_in(vertices, vertex);
}

// Two axes across a direction, and then itself. They flip only at one odd direction, which no
// spring is likely to hang or lie in.
mat3 frame_along(vec3 axis)
{
    vec3 across = normalize(cross(axis, vec3(0.53, 0.62, 0.58)));
    return mat3(across, cross(axis, across), axis);
}

// The fraction of a coil's turns that come before a place on the tube.
float wound_at(float s)
{
    return clamp((s - LEAD_TUBE) / (1.0 - 2.0 * LEAD_TUBE), 0.0, 1.0);
}

// A point on a coil's wire, with z along the coil.
vec3 on_coil(float s, float span)
{
    float wound = wound_at(s);
    float leads = min(s / LEAD_TUBE, 1.0) + max(1.0 - (1.0 - s) / LEAD_TUBE, 0.0);
    float opening = smoothstep(0.0, 0.4 / TURNS, min(wound, 1.0 - wound));
    float angle = 2.0 * PI * TURNS * wound;
    return vec3(length_and_radius.y * opening * vec2(cos(angle), sin(angle)),
                span * (LEAD * leads + (1.0 - 2.0 * LEAD) * wound));
}

// How far the middle of a rope hangs below its chord: a parabola of about its length.
float sag_of(float chord)
{
    float slack = max(length_and_radius.x - chord, 0.0);
    return sqrt(0.375 * chord * slack + 0.25 * slack * slack);
}

void main()
{
    uint shape = vertices_and_shape.z;
    vec3 a = point_of(end_a, vertices_and_shape.x);
    vec3 b = point_of(end_b, vertices_and_shape.y);
    float chord = distance(a, b);
    mat3 frame = frame_along(chord > 0.0 ? (b - a) / chord : vec3(0, 1, 0));
    float thickness = THICKNESSES[shape] * length_and_radius.y;
    float s = coord.x;

    vec3 center = mix(a, b, s);
    vec3 ahead = frame[2];
    vec3 aside = frame[0]; // any direction but `ahead`, which changes little from ring to ring
    if (shape == COIL) {
        float span = max(chord - end_a.w - end_b.w, 1e-3 * length_and_radius.y);
        center = a + end_a.w * frame[2] + frame * on_coil(s, span);
        ahead = normalize(frame * (on_coil(s + 0.003, span) - on_coil(s - 0.003, span)));
        float angle = 2.0 * PI * TURNS * wound_at(s);
        // Outwards, and tilted at the ends, where the wire itself runs outwards.
        float tilt = 0.5 * sign(s - 0.5) * step(0.46, abs(s - 0.5));
        aside = frame * vec3(cos(angle), sin(angle), tilt);
    } else if (shape == ROPE) {
        vec3 sag = 4.0 * sag_of(chord) * down;
        center += s * (1.0 - s) * sag;
        ahead = normalize(b - a + (1.0 - 2.0 * s) * sag + 1e-3 * thickness * frame[2]);
        aside = frame_along(ahead)[0];
    }
    vec3 across = normalize(aside - dot(aside, ahead) * ahead);
    normal = cos(coord.y) * across + sin(coord.y) * cross(ahead, across);
    if (shape == ANCHOR) {
        normal = sin(PI * s) * normal - cos(PI * s) * ahead;
    }
    position = center + thickness * normal;
    color = decode_srgb(COLORS[shape]);
    polish = shape == ROPE ? 0.0 : 0.8;
    gl_Position = to_clip * vec4(position, 1.0);
}
