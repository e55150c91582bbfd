// A unit sphere, cut into octants, which move apart to the corners of a box. See stage/solids.h.
layout(location = 0) in vec3 direction;
layout(location = 1) in vec3 octant;
layout(location = 2) in vec3 center;
layout(location = 3) in vec3 half_size;
layout(location = 4) in vec3 own_color;
layout(location = 5) in vec4 turn;
layout(location = 6) in vec3 radius_and_finish;

out vec3 position;
out vec3 normal;
out vec3 own_normal;
flat out vec3 color;
flat out float spots;
flat out float polish;

vec3 turned(vec3 v)
{
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

void main()
{
    position = center + turned(octant * half_size + radius_and_finish.x * direction);
    normal = turned(direction);
    own_normal = direction;
    color = decode_srgb(own_color);
    spots = radius_and_finish.y;
    polish = radius_and_finish.z;
    gl_Position = to_clip * vec4(position, 1.0);
}
