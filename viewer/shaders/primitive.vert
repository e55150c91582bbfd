// A unit sphere, cut into octants, which move apart to the corners of a box. See stage/geometry/primitives.h,
// and draw/meshes/primitive_mesh.c for impostors.
layout(location = 0) in vec3 direction;
layout(location = 1) in vec3 octant;
layout(location = 2) in vec3 own_center;
layout(location = 3) in vec3 half_size;
layout(location = 4) in vec3 own_color;
layout(location = 5) in vec4 own_rotation;
layout(location = 6) in vec4 radius_and_finish;

uniform bool is_impostor;

invariant gl_Position; // Many balls' depths are drawn first, by another program.
out vec3 normal; // of an impostor, only its part across the line of sight
out vec3 core;   // the nearest point of the box
flat out vec3 color;
flat out vec4 rotation;
flat out vec4 finish; // the radius, spots, polish and number

void main()
{
    rotation = own_rotation;
    core = own_center + rotate_by(rotation, octant * half_size);
    normal = rotate_by(rotation, direction);
    vec3 outwards = normal;
    if (is_impostor) {
        vec3 to_eye = normalize(eye - own_center);
        vec3 right = normalize(cross(abs(to_eye.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), to_eye));
        normal = direction.x * right + direction.y * cross(to_eye, right);
        outwards = normal + direction.z * to_eye;
    }
    color = decode_srgb(own_color);
    finish = radius_and_finish;
    gl_Position = to_clip * vec4(core + radius_and_finish.x * outwards, 1.0);
}
