// What every shader knows of the camera and the lights. draw/renderer.c has its twin.
layout(std140) uniform FrameUniforms {
    mat4 to_clip;
    mat4 to_sun; // to the unit cube of a depth map, with z away from the light
    mat4 to_sky;
    vec3 eye;
    float pixel; // its width in metres, one metre from the eye
    vec3 sun;    // unit, towards it
    int taps;    // samples of each depth map for a pixel
    vec3 middle;
    float radius; // of the scene
    float closeness; // scales how far shadows spread, where what matters is small in the scene
};

// By a quaternion.
vec3 rotate_by(vec4 rotation, vec3 v)
{
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

vec3 decode_srgb(vec3 color)
{
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 encode_srgb(vec3 color)
{
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}
